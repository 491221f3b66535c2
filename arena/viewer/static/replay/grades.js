// How a graded move is marked and told. The marks are those of chess, so they do not rest on colour.

import { h } from "../dom.js";
import { capital } from "../words.js";

const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {FaultLabel} label */
export const gradeMark = (label) => h("span.grade-mark", { class: label, "aria-hidden": true }, MARKS[label]);

/** @param {Verdict} verdict */
export function drawVerdict({ label, best, cost }) {
  if (label === "fine") {
    return h("small.soft", best ? `Fine. Against “${best}” it loses ${cost}.` : "The best move found.");
  }
  return h(
    "div.verdict",
    { class: label },
    h("p", gradeMark(label), h("b", ` ${capital(label)}`), h("span.soft", ` · cost ${cost}`)),
    h("p", "Better: ", h("b", best)),
  );
}
