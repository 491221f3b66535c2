// The promises, threats and claims of I'm the Boss!, each a sentence that one tap ends.

import { clamp, stepper } from "../../../seats/static/controls/widgets.js";
import { h } from "../../../viewer/static/dom.js";
import { seatLabel } from "../../../viewer/static/pieces.js";
import { cardFacts, millions } from "./parts.js";

/** The number in a pledge, and the stepper that sets it. @type {(turn: Turn, label: string, allowed: View, usual: number) => [number, unknown]} */
const number = (turn, label, { minimum, maximum }, usual) => {
  const value = clamp(turn.draft[label] ?? usual, minimum, maximum);
  return [
    value,
    stepper(label, value, minimum, maximum, (/** @type {number} */ to) => turn.edit({ [label]: to })),
  ];
};

/** @type {(turn: Turn, seats: number[], pledge: Move) => PledgeChoices["choices"]} */
const toEach = ({ names }, seats, pledge) =>
  seats.map((seat) => ({ label: seatLabel(seat, names[seat]), pledge: { ...pledge, seat } }));

/** @type {Record<string, (turn: Turn, fields: View) => PledgeChoices>} */
const LINES = {
  threat(turn, fields) {
    const [amount, input] = number(turn, "Millions that you demand", fields.amount, 2);
    return {
      words: [h("b.grow", "Demand a share"), input],
      choices: [
        { label: `Pay me ${millions(amount)}, or I attack this deal`, pledge: { type: "threat", amount } },
      ],
    };
  },
  spare(turn, fields) {
    const [deals, input] = number(turn, "Deals of peace", fields.deals, 1);
    return {
      words: [
        h("b.grow", deals > 1 ? `For ${deals} deals I will not attack…` : "In this deal I will not attack…"),
        input,
      ],
      choices: toEach(turn, fields.seat.enum, { type: "spare", deals }),
    };
  },
  pay(turn, fields) {
    const [amount, input] = number(turn, "Millions that you promise", fields.amount, 2);
    return {
      words: [h("b.grow", `My next deal pays ${millions(amount)} to…`), input],
      choices: toEach(turn, fields.seat.enum, { type: "pay", amount }),
    };
  },
  limit(turn, fields) {
    const [amount, input] = number(turn, "Millions that are your limit", fields.amount, 3);
    const pledge = { type: "limit", amount };
    const partners = fields.seat.enum.filter((/** @type {number | null} */ seat) => seat !== null);
    if (!partners.length)
      return {
        words: [h("b.grow", "Name your lowest price"), input],
        choices: [{ label: `In this deal I take no less than ${millions(amount)}`, pledge }],
      };
    return {
      words: [h("b.grow", `This deal pays at most ${millions(amount)} to…`), input],
      choices: [{ label: "Any one partner", pledge }, ...toEach(turn, partners, pledge)],
    };
  },
  exclude(turn, fields) {
    const [deals, input] = number(turn, "Deals without that seat", fields.deals, 1);
    return {
      words: [h("b.grow", `My next ${deals > 1 ? `${deals} deals pay` : "deal pays"} nothing to…`), input],
      choices: toEach(turn, fields.seat.enum, { type: "exclude", deals }),
    };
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
