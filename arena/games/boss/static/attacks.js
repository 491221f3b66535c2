// The attacks that a seat can make now, as buttons.

import { opener } from "../../../seats/static/controls/sheets.js";
import { moveButton } from "../../../seats/static/controls/widgets.js";
import { h } from "../../../viewer/static/dom.js";
import { capital } from "../../../viewer/static/words.js";
import { icon } from "./icons.js";
import { attackInWords, cardFacts, token } from "./parts.js";

/** @typedef {{ move: Move, card: "travel" | "recruit" | "boss", victim: number | null, investor?: string, target?: string }} Attack */

/** Attacks on one's own investors come late, as they are seldom wanted. @type {(turn: Turn) => Attack[]} */
export const attackList = ({ view, entries }) => {
  /** @type {Attack[]} */
  const travels = entries("play_travel").map(({ type, fields }) => {
    const [investor, seat, target] = [fields.investor, fields.seat, fields.target].map(
      (allowed) => allowed.enum[0],
    );
    return { move: { type, investor, seat, target }, card: "travel", victim: seat, investor, target };
  });
  const recruits = entries("play_recruit").flatMap(({ type, fields }) =>
    fields.investor.enum.map((/** @type {string} */ investor) => {
      const holder = view.boards.findIndex((/** @type {string[]} */ held) => held.includes(investor));
      return { move: { type, investor }, card: "recruit", victim: holder < 0 ? null : holder, investor };
    }),
  );
  /** @type {Attack[]} */
  const takeovers = entries("play_boss").map(({ type }) => ({
    move: { type },
    card: "boss",
    victim: view.deal.boss,
  }));
  travels.sort((one, other) => Number(one.victim === view.seat) - Number(other.victim === view.seat));
  return [...takeovers, ...travels, ...recruits];
};

/** Those that one card of the hand can make. @type {(turn: Turn, name: string) => Attack[]} */
export const attacksWith = (turn, name) =>
  attackList(turn).filter(({ card, investor }) =>
    [card, `${card}_${investor}`, `${card}_wild`].includes(name),
  );

/** @type {(turn: Turn, attacks: Attack[]) => unknown} */
export const attackButtons = (turn, attacks) =>
  attacks.map((attack) =>
    moveButton(
      turn,
      attack.move,
      "attack",
      icon(cardFacts(attack.card).emblem),
      h("span.grow", capital(attackInWords(/** @type {any} */ (attack), turn.names, turn.view.seat))),
      attack.investor && token(attack.investor),
    ),
  );

/** @param {Turn} turn */
export function playCard(turn) {
  const types = [...new Set(attackList(turn).map((attack) => attack.move.type))];
  return types.length > 0 && opener(turn, "cards", types, "", "Play a card");
}
