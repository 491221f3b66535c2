// The account of a match: its turning points, where each score came from, and each seat's dearest moves.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { named, seatBadge, seatColour } from "../pieces.js";
import { count, listed } from "../words.js";
import { gradeMark } from "./grades.js";
import { defaultMovesOf, maySee } from "./match.js";

const PLACING = "Placing is the share of its rivals that a seat can expect to finish above, from 0 to 100.";

/** @param {ReplayViewer} viewer */
export function drawAccount(viewer) {
  const { seats, turning_points: points, method } = viewer.match.account;
  /** @param {boolean} own */
  const cards = (own) =>
    seats.filter(({ seat }) => own === (seat === viewer.seat)).map((seat) => seatAccount(viewer, seat));
  const why = viewer.match.stale_grades
    ? "The stored grades do not fit this match."
    : "This match is not graded.";
  const turningPoints =
    points.length > 0 &&
    h(
      "section.panel.turning-points",
      h("h3", "Turning points"),
      h(
        "div.moments",
        points.map((point) => turningPoint(viewer, point)),
      ),
    );
  return h(
    "section.account",
    { "aria-label": "The account of the match" },
    cards(true),
    turningPoints,
    cards(false),
    method && h("small.soft", `${PLACING} ${method}`),
    !(method || viewer.grading) &&
      h("small.soft", `${why} Run `, h("code", "arena grade"), " on it for its turning points and mistakes."),
  );
}

/** @param {ReplayViewer} viewer @param {{ step: number, chapter: string | null }} place @param {unknown[]} content */
function moment(viewer, { step, chapter }, ...content) {
  const place = h("small.place", chapter ? `${chapter}, step ${step}` : `Step ${step}`, " ", icon("on"));
  return h("button.moment", { onclick: () => viewer.go(step) }, place, content);
}

/** @param {ReplayViewer} viewer @param {TurningPoint} point */
function turningPoint(viewer, point) {
  const changes = point.changes.map(({ seat, before, after }) =>
    h(
      "span.chance",
      seatBadge(seat),
      named(viewer.match.names, seat),
      h("b", { class: after > before ? "rose" : "fell" }, `${before} → ${after}`),
    ),
  );
  const { mistake } = point;
  const blame =
    mistake &&
    mistake.label !== "fine" &&
    maySee(viewer.seat, mistake.seat) &&
    h(
      "span.told",
      gradeMark(mistake.label),
      " ",
      h("bdi", viewer.match.names[mistake.seat]),
      `: ${mistake.made}`,
    );
  return moment(viewer, point, changes, h("span.told", point.text), blame);
}

/** @param {ReplayViewer} viewer @param {SeatAccount} own */
function seatAccount(viewer, own) {
  const { match } = viewer;
  const { seat, sources } = own;
  const open = maySee(viewer.seat, seat);
  const defaults = open ? defaultMovesOf(match, seat) : [];
  const shade = (/** @type {number} */ index) => ({ shade: `${100 - 26 * index}%` });
  return h(
    "section.seat.seat-account",
    { key: seat, class: seat === viewer.seat && "viewers", vars: seatColour(seat) },
    h(
      "header",
      h("h3.seat-title", seatBadge(seat), named(match.names, seat), own.rank === 1 && icon("crown")),
      h("b.final-score", own.score),
    ),
    sources.length > 0 && [
      h(
        "div.shares",
        { "aria-hidden": true },
        sources.map(({ amount }, index) =>
          h("i", { vars: { amount: Math.max(0, amount), ...shade(index) } }),
        ),
      ),
      h(
        "ul.sources",
        sources.map(({ text }, index) => h("li", { vars: shade(index) }, text)),
      ),
    ],
    open &&
      own.decisions > 0 && [
        h("small.soft", summary(own)),
        h(
          "div.moments",
          own.dearest.map((each) => dearMove(viewer, each)),
        ),
      ],
    !open && match.chances && h("small.soft", "Choose “See all” for its grades."),
    defaults.length > 0 &&
      h(
        "small.default-moves",
        "Default moves at step ",
        defaults.map((/** @type {StoredMove} */ { step }) =>
          h("button", { onclick: () => viewer.go(step) }, String(step)),
        ),
      ),
  );
}

/** @param {SeatAccount} own */
function summary({ decisions, mean_loss: loss, faults }) {
  const made = Object.entries(faults)
    .filter(([, number]) => number > 0)
    .map(([label, number]) => count(number, label).replace("acys", "acies"));
  return `${count(decisions, "decision")}, mean loss ${loss?.toFixed(1)}: ${listed(made) || "all fine"}.`;
}

/** @param {ReplayViewer} viewer @param {Verdict} verdict */
function dearMove(viewer, verdict) {
  return moment(
    viewer,
    verdict,
    h("span", verdict.label !== "fine" && gradeMark(verdict.label), " ", h("b", verdict.made)),
    h("span", h("span.rose", "Better: "), verdict.best),
    h("small.soft", `Cost ${verdict.cost}`),
  );
}
