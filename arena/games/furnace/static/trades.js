// Trades between seats in Furnace: proposing one, and answering one.

import { moveButton, stepper } from "../../../seats/static/controls/widgets.js";
import { h } from "../../../viewer/static/dom.js";
import { option, select } from "../../../viewer/static/inputs.js";
import { named } from "../../../viewer/static/pieces.js";
import { spelled } from "../../../viewer/static/words.js";
import { good, goods } from "./parts.js";

/** @typedef {{ proposal: number, seat: number, partner: number, give: View, take: View }} Trade */

const TRADED = ["iron", "coal", "dollars"];

/** @type {(turn: Turn, seat: number, partner: number) => Trade | undefined} */
const standing = ({ view }, seat, partner) =>
  view.proposals.find((/** @type {Trade} */ each) => each.seat === seat && each.partner === partner);

/** @param {Turn} turn */
export function tradeForm(turn) {
  const { draft, view, names } = turn;
  const [{ fields }] = turn.entries("propose_trade");
  const seat = draft.partner ?? fields.seat.enum[0];
  /** @type {(side: string, name: string) => number} */
  const most = (side, name) => fields[side].anyOf[0].properties[name].maximum;
  /** @param {string} side */
  const amounts = (side) =>
    Object.fromEntries(TRADED.map((name) => [name, Math.min(draft[side]?.[name] ?? 0, most(side, name))]));
  /** @type {Move} */
  const move = { type: "propose_trade", seat, give: amounts("give"), take: amounts("take") };
  /** @type {(side: string, name: string) => unknown} */
  const cell = (side, name) =>
    stepper(
      `${spelled(name)} you ${side}`,
      move[side][name],
      0,
      most(side, name),
      (/** @type {number} */ amount) => turn.edit({ [side]: { ...move[side], [name]: amount } }),
    );
  const ready = [move.give, move.take].every((side) => Object.values(side).some(Boolean));
  const partners = fields.seat.enum.map((/** @type {number} */ other) =>
    option(other, `Trade with ${names[other]}`),
  );
  const words = standing(turn, seat, view.seat) ? "Send this counter" : "Propose this trade";
  return {
    form: [
      select("Trade with", seat, partners, (other) => turn.edit({ partner: Number(other) })),
      h(
        "div.swap",
        h("small.soft", "You have"),
        h("b", "You give"),
        h("b", "You get"),
        TRADED.map((name) => [
          h("span", good(name, view.factories[view.seat].stock[name])),
          cell("give", name),
          cell("take", name),
        ]),
      ),
    ],
    button: moveButton(
      turn,
      ready ? move : move.type,
      "primary",
      ready ? words : "Put something on each side",
    ),
  };
}

/** @type {(turn: Turn, trade: Trade) => unknown} */
const tradeOnOffer = (turn, { proposal, seat, give, take }) => {
  const { view, names } = turn;
  const lacking = TRADED.find((name) => view.factories[view.seat].stock[name] < take[name]);
  // The rules let both of two crossing offers run, which is hardly ever what the seats mean.
  const crossing = !lacking && standing(turn, view.seat, seat);
  const unconfirmed = crossing && turn.draft.bothTrades !== proposal;
  const counter = () => {
    turn.edit({ partner: seat, give: take, take: give });
    turn.open("trade");
  };
  return h(
    "div.group.stack.trade-offer",
    h("p.row.terms", h("b", named(names, seat)), "gives you", goods(give), "for your", goods(take)),
    lacking &&
      h(
        "small.danger",
        `You cannot pay: you have too ${lacking === "dollars" ? "few" : "little"} ${lacking}.`,
      ),
    crossing &&
      h("small.danger", `Your own offer stands too. If ${names[seat]} accepts it, both trades happen.`),
    h(
      "div.pair",
      unconfirmed
        ? h(
            "button",
            { "data-leads-to": "accept", onclick: () => turn.edit({ bothTrades: proposal }) },
            "Accept too…",
          )
        : moveButton(turn, lacking ? "accept" : { type: "accept", proposal }, "primary", "Accept the trade"),
      turn.entries("propose_trade").length > 0 && h("button", { onclick: counter }, "Counter"),
      moveButton(turn, { type: "reject", proposal }, "", "Reject"),
    ),
  );
};

/** @param {Turn} turn */
export function tradesOnOffer(turn) {
  /** @type {Trade[]} */
  const all = turn.view.proposals;
  return all.filter((trade) => trade.partner === turn.view.seat).map((trade) => tradeOnOffer(turn, trade));
}
