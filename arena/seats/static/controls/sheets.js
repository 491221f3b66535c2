// Moves that take the panel's place for a moment, and the buttons that lead to them.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";

/**
 * `types` are the moves that the sheet `name` offers.
 * @type {(turn: Turn, name: string, types: string[], classes: string, ...content: unknown[]) => unknown}
 */
export const opener = (turn, name, types, classes, ...content) =>
  h("button", { class: classes, "data-leads-to": types.join(" "), onclick: () => turn.open(name) }, content);

/** A form and its one button, with the way back. @type {(turn: Turn, parts: { form: unknown, button?: unknown }) => object} */
export const sheet = (turn, { form, button }) => {
  const back = h("button.back", { onclick: () => turn.open(null) }, icon("back"), "Back");
  return { form, buttons: h("div.pair", back, button) };
};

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
