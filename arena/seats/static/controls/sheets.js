// Moves that take the panel's place for a moment, and the buttons that lead to them.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";

/**
 * `types` are the moves that the sheet `name` offers.
 * @type {(turn: Turn, name: string, types: string[], classes: string, ...content: unknown[]) => unknown}
 */
export const opener = (turn, name, types, classes, ...content) =>
  h("button", { class: classes, "data-leads-to": types.join(" "), onclick: () => turn.open(name) }, content);

/** @param {Turn} turn */
export const backButton = (turn) =>
  h("button.back", { onclick: () => turn.open(null) }, icon("back"), "Back");

/**
 * Pass now, and until something concerns this seat. An order that nothing ends is not offered, as it would
 * pass up a proposal before its seat could read it.
 * @type {(turn: Turn, concerns: string) => unknown}
 */
export const sitOutButton = (turn, concerns) =>
  h(
    "button",
    {
      onclick: () => turn.send({ type: "pass" }, { wait: "involved" }),
      title: `Pass until ${concerns}, or you get a whisper`,
    },
    "Sit out",
  );
