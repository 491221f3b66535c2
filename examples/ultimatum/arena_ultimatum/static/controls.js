// The moves of a person: how much to give, or yes and no.

import { moveButton, stepper } from "/seats/static/controls/widgets.js";
import { h } from "/viewer/static/dom.js";

/** @param {Turn} turn */
function propose(turn) {
  const { pot } = turn.glossary;
  const give = turn.draft.give ?? pot / 2;
  /** @param {number} value */
  const set = (value) => turn.edit({ give: value });
  return {
    form: h("div.row", h("b.grow", "Coins to give"), stepper("Coins to give", give, 0, pot, set)),
    buttons: moveButton(turn, { type: "split", give }, "primary", `Give ${give} and keep ${pot - give}`),
  };
}

/** @param {Turn} turn */
const respond = (turn) => ({
  buttons: [
    moveButton(turn, { type: "accept" }, "primary", `Accept ${turn.view.offer}`),
    moveButton(turn, { type: "reject" }, "", "Reject"),
  ],
});

export const CONTROLS = {
  box: { emblem: "star", cover: "#22364f", pitch: "Take it or leave it." },
  /** @param {Turn} turn */
  title: ({ view }) => (view.offer === null ? "Divide the pot" : "Take it or leave it"),
  /** @param {Turn} turn */
  moves: (turn) => (turn.view.offer === null ? propose(turn) : respond(turn)),
};
