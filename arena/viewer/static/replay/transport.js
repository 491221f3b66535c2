// The bar of a replay: step, play, scrub, jump, and choose whose knowledge is shown.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { copyButton, option, select } from "../inputs.js";
import { gradeMark } from "./grades.js";
import { defaultMovesOf, mistakesOf, START } from "./match.js";

/** @param {string} label @param {string} emblem @param {() => void} onclick @param {string} [classes] */
const button = (label, emblem, onclick, classes) =>
  h("button", { "aria-label": label, title: label, onclick, class: classes }, icon(emblem));

/** @param {ReplayViewer} viewer */
export function drawTransport(viewer) {
  const { match, step, chapters, back, notice } = viewer;
  const noun = chapters[0]?.title.split(" ")[0].toLowerCase() ?? "part";
  const link = viewer.linkTo?.(viewer.address);
  const viewers = [
    option("all", "See all"),
    option("public", "As a spectator"),
    match.names.map((name, seat) => option(seat, `As ${name}`)),
  ];
  return h(
    "div.panel.row.transport",
    (back || notice) &&
      h(
        "p.row.from-page",
        back && h("a", { href: back.href }, `← ${back.label}`),
        h("span", { role: "status" }, notice),
      ),
    h(
      "div.row",
      button(`Previous ${noun}`, "first", () => viewer.jump(-1)),
      button("Step back", "back", () => viewer.go(step - 1)),
      button(
        viewer.timer ? "Pause" : "Play",
        viewer.timer ? "pause" : "play",
        () => viewer.playOrPause(),
        "primary",
      ),
      button("Step on", "on", () => viewer.go(step + 1)),
      button(`Next ${noun}`, "last", () => viewer.jump(1)),
    ),
    h("input.scrubber", {
      type: "range",
      min: START,
      max: match.endStep,
      value: step,
      "aria-label": "Step",
      oninput: (/** @type {{ target: HTMLInputElement }} */ event) => viewer.go(event.target.value),
    }),
    match.chances &&
      h(
        "button.next-mistake",
        {
          "aria-label": "Next mistake",
          title: "Next mistake (M; with Shift, the one before)",
          disabled: mistakesOf(match, viewer.seat).length === 0,
          onclick: () => viewer.jumpToMistake(1),
        },
        gradeMark("mistake"),
        "Next",
        h("span.roomy", " mistake"),
      ),
    jumpTo(viewer),
    select("Seen by", viewer.seat, viewers, (seat) => viewer.go(step, seat)),
    link && copyButton(link, "Copy link", () => viewer.draw(), { class: "copy" }),
  );
}

/** @param {ReplayViewer} viewer */
function jumpTo(viewer) {
  const { match } = viewer;
  const chapters = viewer.chapters.map(({ step, seat, title }) => ({
    step,
    title: seat === undefined ? title : `${title}: ${match.names[seat]}, step ${step}`,
  }));
  const stops = [{ step: START, title: "Start" }, ...chapters, { step: match.endStep, title: "End" }];
  /** @type {StoredMove[]} */
  const defaults = defaultMovesOf(match, viewer.seat);
  const options = [
    stops.map((stop, index) => option(index, stop.title)),
    defaults.length > 0 &&
      h(
        "optgroup",
        { label: "Default moves" },
        defaults.map(({ step, seat, player }, index) =>
          option(stops.length + index, `Step ${step}: ${player ?? match.names[seat]}`),
        ),
      ),
  ];
  const now = stops.findLastIndex((stop) => stop.step <= viewer.step);
  return select("Jump to", now, options, (index) => {
    const { step, seat } = [...stops.map((stop) => ({ ...stop, seat: null })), ...defaults][Number(index)];
    viewer.open(step, seat);
  });
}
