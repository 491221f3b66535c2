// How a graded move is marked and told. The marks are those of chess, so they do not rest on colour.

import { h } from "../dom.js";
import { capital } from "../words.js";

export const MARKS = { fine: "", inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {Verdict["label"]} label */
export const gradeMark = (label) =>
  h("span.grade-mark.centred", { class: label, "aria-hidden": true }, MARKS[label]);

/** Both moves, and what each leads to. @param {Verdict} verdict */
export function drawVerdict({ label, made, best, cost, leads_to: leads, outlooks }) {
  if (label === "fine") {
    return h(
      "small.soft",
      best ? `No clear mistake. The best found was “${best}”` : "No better move was found.",
    );
  }
  const choices = [
    ["Played: ", h("b", made)],
    [h("span.rose", "Better: "), h("b", best)],
  ];
  return h(
    "div.verdict",
    { class: label },
    h("p", gradeMark(label), h("b", ` ${capital(label)}`), h("span.soft", `, which cost ${cost}`)),
    choices.map((move, index) =>
      h("div", h("p", move), h("p", leads?.[index]), h("small.soft", outlooks?.[index])),
    ),
  );
}
