// Each seat's chances through the match, with a mark on each costly move.

import { h } from "../dom.js";
import { seatColour, seatLabel } from "../pieces.js";
import { MARKS } from "./grades.js";
import { mistakesOf } from "./match.js";

const ABOUT =
  "The share of rivals that each player can expect to finish ahead of, judged with every hand seen";

/** @param {ReplayViewer} viewer */
export function drawGraph(viewer) {
  const { match, step, seat: seenBy } = viewer;
  const { chances, names } = match;
  if (!chances) return viewer.grading && h("p.notice", { role: "status" }, viewer.grading);
  const last = Math.max(1, chances.length - 1);
  /** The position that a step leads to. @param {number} at */
  const after = (at) => Math.min(at + 1, chances.length - 1);
  /** @param {number} at */
  const across = (at) => `${(100 * after(at)) / last}%`;
  /** @param {number} seat */
  const line = (seat) =>
    h("polyline", {
      points: chances.map((row, index) => `${index},${100 - row[seat]}`).join(" "),
      vars: seatColour(seat),
      class: typeof seenBy === "number" && (seat === seenBy ? "viewers" : "other"),
    });
  /** @param {Verdict} grade */
  const mark = (grade) => {
    const title = `Step ${grade.step}, ${grade.player}: ${grade.label}`;
    const down = `${100 - chances[after(grade.step)][grade.seat]}%`;
    return h(
      "button.marked.grade-mark.centred",
      {
        key: `${grade.step}.${grade.seat}`,
        class: grade.label,
        vars: { across: across(grade.step), down, ...seatColour(grade.seat) },
        title,
        "aria-label": title,
        tabindex: -1,
        onclick: () => viewer.open(grade.step, grade.seat),
      },
      MARKS[grade.label],
    );
  };
  /** @param {MouseEvent & { currentTarget: Element }} event */
  const goThere = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    viewer.go(Math.round(((clientX - left) / width) * last) - 1);
  };
  return h(
    "figure.panel.graph",
    h(
      "figcaption",
      h("b", { title: ABOUT }, "Chances"),
      chances[after(viewer.before ? step - 1 : step)].map((chance, seat) =>
        h("span.chance", seatLabel(seat, names[seat]), h("b", `${Math.round(chance)}%`)),
      ),
    ),
    h(
      "div.chance-lines",
      h("small.level", "first"),
      h("small.level.lowest", "last"),
      viewer.chapters.map((chapter) => h("i.chapter", { vars: { across: across(chapter.step) } })),
      h(
        "svg",
        {
          viewBox: `0 0 ${last} 100`,
          preserveAspectRatio: "none",
          role: "img",
          "aria-label": ABOUT,
          onclick: goThere,
        },
        names.map((_, seat) => line(seat)),
      ),
      h("i.now", { vars: { across: across(step) } }),
      mistakesOf(match, seenBy).map(mark),
    ),
  );
}
