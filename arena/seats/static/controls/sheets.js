// Moves that take the panel's place for a moment, and the buttons that lead to them.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { explained } from "./widgets.js";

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
 * Passing now, and from now on. `span` is what the order lasts for, and `concerns` what would end it early.
 * @type {(turn: Turn, span: string, concerns: string) => { form: unknown, buttons: unknown }}
 */
export const sittingOut = (turn, span, concerns) => {
  /** @type {(wait: string, title: string, text: string) => unknown} */
  const order = (wait, title, text) =>
    h(
      "button.big",
      { onclick: () => turn.send({ type: "pass" }, { wait }) },
      icon("pause"),
      explained(title, text),
    );
  return {
    form: [
      order("involved", "Until it concerns me", `You are asked again if ${concerns}, or you get a whisper.`),
      order(
        "deal",
        `Sit this ${span} out`,
        "You pass whatever happens. Nobody can tell, and you can rejoin.",
      ),
    ],
    buttons: backButton(turn),
  };
};
