// The promises, threats and claims of I'm the Boss!, each a sentence that one tap ends.

import { clamp, stepper } from "../../../seats/static/controls/widgets.js";
import { h } from "../../../viewer/static/dom.js";
import { seatLabel } from "../../../viewer/static/pieces.js";
import { cardFacts, millions } from "./parts.js";

/**
 * The number in a pledge, and what makes its line: the start of the sentence, with the stepper that sets it.
 * @type {(turn: Turn, label: string, allowed: View, usual: number) => [number, (start: string, choices: PledgeChoices["choices"]) => PledgeChoices]}
 */
const number = (turn, label, { minimum, maximum }, usual) => {
  const value = clamp(turn.draft[label] ?? usual, minimum, maximum);
  const input = stepper(label, value, minimum, maximum, (/** @type {number} */ to) =>
    turn.edit({ [label]: to }),
  );
  return [value, (start, choices) => ({ words: [h("b.grow", start), input], choices })];
};

/** @type {(turn: Turn, seats: number[], pledge: Move) => PledgeChoices["choices"]} */
const toEach = ({ names }, seats, pledge) =>
  seats.map((seat) => ({ label: seatLabel(seat, names[seat]), pledge: { ...pledge, seat } }));

/** @type {Record<string, (turn: Turn, fields: View) => PledgeChoices>} */
const LINES = {
  threat(turn, fields) {
    const [amount, line] = number(turn, "Millions that you demand", fields.amount, 2);
    const label = `Pay me ${millions(amount)}, or I attack this deal`;
    return line("Demand a share", [{ label, pledge: { type: "threat", amount } }]);
  },
  spare(turn, fields) {
    const [deals, line] = number(turn, "Deals of peace", fields.deals, 1);
    const span = deals > 1 ? `For ${deals} deals` : "In this deal";
    return line(`${span} I will not attack…`, toEach(turn, fields.seat.enum, { type: "spare", deals }));
  },
  pay(turn, fields) {
    const [amount, line] = number(turn, "Millions that you promise", fields.amount, 2);
    const choices = toEach(turn, fields.seat.enum, { type: "pay", amount });
    return line(`My next deal pays ${millions(amount)} to…`, choices);
  },
  limit(turn, fields) {
    const [amount, line] = number(turn, "Millions that are your limit", fields.amount, 3);
    const pledge = { type: "limit", amount };
    const partners = fields.seat.enum.filter((/** @type {number | null} */ seat) => seat !== null);
    if (!partners.length) {
      const label = `In this deal I take no less than ${millions(amount)}`;
      return line("Name your lowest price", [{ label, pledge }]);
    }
    const choices = [{ label: "Any one partner", pledge }, ...toEach(turn, partners, pledge)];
    return line(`This deal pays at most ${millions(amount)} to…`, choices);
  },
  exclude(turn, fields) {
    const [deals, line] = number(turn, "Deals without that seat", fields.deals, 1);
    const span = deals > 1 ? `${deals} deals pay` : "deal pays";
    return line(`My next ${span} nothing to…`, toEach(turn, fields.seat.enum, { type: "exclude", deals }));
  },
  claim({ view }, fields) {
    /** @type {string[]} */
    const laid = view.deal?.laid[view.seat] ?? [];
    const held = [...view.hand, ...laid.map((investor) => `clan_${investor}`)];
    return {
      words: [h("b.grow", "I hold…"), h("small.soft", "A dashed one is a bluff")],
      choices: fields.card.enum
        .map((/** @type {string} */ card) => ({
          label: cardFacts(card).title,
          pledge: { type: "claim", card },
          bluff: !held.includes(card),
        }))
        .sort((/** @type {View} */ one, /** @type {View} */ other) => one.bluff - other.bluff),
    };
  },
};

/** @param {Turn} turn */
export function pledges(turn) {
  /** @type {{ type: string, fields: View }[]} */
  const menu = turn.view.pledge_menu;
  return Object.entries(LINES).flatMap(([type, line]) =>
    menu.filter((entry) => entry.type === type).map((entry) => line(turn, entry.fields)),
  );
}
