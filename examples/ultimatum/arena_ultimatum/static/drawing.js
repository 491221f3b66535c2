// The board: the two seats, and the pot as coins that the offer divides.

import { h } from "/viewer/static/dom.js";
import { lastSpeech, seatColour, seatTitle, thinking } from "/viewer/static/pieces.js";
import { count, range } from "/viewer/static/words.js";

/** @type {(scene: Scene, seat: number) => unknown} */
const seatPanel = (scene, seat) =>
  h(
    "section.seat",
    { vars: seatColour(seat) },
    h("header", seatTitle(scene, seat), thinking(scene, seat)),
    h("b.score", count(scene.view.money[seat], "coin")),
    lastSpeech(scene, seat),
  );

/** @param {Scene} scene */
function pot({ view, names, glossary }) {
  if (view.decision === null) return h("section.coins", h("h2", "Game over"));
  const proposer = view.round % 2;
  /** @param {number} place */
  const coin = (place) => {
    const owner = place < glossary.pot - view.offer ? proposer : 1 - proposer;
    return h("i.coin", { vars: view.offer === null ? {} : seatColour(owner) });
  };
  return h(
    "section.coins",
    h("h2", `Pot ${view.round + 1} of ${view.options.rounds}`),
    h("div", range(glossary.pot).map(coin)),
    h("p", `${names[proposer]} ${view.offer === null ? "is dividing it" : `offers ${view.offer}`}`),
  );
}

export const DRAWING = {
  /** @param {Scene} scene */
  draw: (scene) => h("div.stage", h("div.seats", seatPanel(scene, 0), seatPanel(scene, 1)), pot(scene)),
  /** @param {number} score */
  scoreInWords: (score) => count(score, "coin"),
};
