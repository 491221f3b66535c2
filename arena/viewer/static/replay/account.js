// The account of a match: its turning points, where each score came from, and each seat's dearest moves.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { seatColour, seatLabel } from "../pieces.js";
import { gradeMark } from "./grades.js";
import { maySee } from "./match.js";

/** @param {ReplayViewer} viewer */
export function drawAccount(viewer) {
  const { seats, turning_points: points, luck, method } = viewer.match.account;
  /** @param {boolean} own */
  const cards = (own) =>
    seats.filter(({ seat }) => own === (seat === viewer.seat)).map((seat) => seatAccount(viewer, seat));
  const why = viewer.match.stale_grades
    ? "The stored grades do not fit this match."
    : "This match is not graded.";
  /** @param {string} title @param {Swing[]} all */
  const swings = (title, all) =>
    all.length > 0 && h("section.panel.swings", h("h3", title), moments(viewer, all, swing));
  return h(
    "section.account",
    { "aria-label": "The account of the match" },
    cards(true),
    swings("Turning points", points),
    swings("Luck, not play", luck),
    cards(false),
    method && h("small.soft", method),
    !(method || viewer.grading) &&
      h("small.soft", `${why} Run `, h("code", "arena grade"), " on it for its turning points and mistakes."),
  );
}

/** @template T @param {ReplayViewer} viewer @param {T[]} all @param {(viewer: ReplayViewer, each: T) => unknown} draw */
function moments(viewer, all, draw) {
  const cards = all.map((each) => draw(viewer, each));
  return h("div.moments", cards);
}

/** @param {ReplayViewer} viewer @param {Moment} place @param {unknown[]} content */
function moment(viewer, { step, seat, chapter }, ...content) {
  const place = h("small.place", chapter ? `${chapter}, step ${step}` : `Step ${step}`, " ", icon("on"));
  return h("button.stack.moment", { onclick: () => viewer.open(step, seat) }, place, content);
}

/** A card that names a mistake opens that mistake. @param {ReplayViewer} viewer @param {Swing} point */
function swing(viewer, point) {
  const changes = point.changes.map(({ seat, name, before, after }) =>
    h(
      "span.chance",
      seatLabel(seat, name),
      h("b", { class: after > before ? "rose" : "danger" }, `${before}% → ${after}%`),
    ),
  );
  const mistake = point.mistake && maySee(viewer.seat, point.mistake.seat) ? point.mistake : null;
  const blame =
    mistake &&
    h("span.told", gradeMark(mistake.label), " ", h("bdi", mistake.player), ": ", h("b", mistake.made));
  return moment(viewer, mistake ?? point, changes, blame, h("span.told", point.text));
}

/** @param {ReplayViewer} viewer @param {SeatAccount} own */
function seatAccount(viewer, own) {
  const { match } = viewer;
  const { seat, sources } = own;
  const open = maySee(viewer.seat, seat);
  const shade = (/** @type {number} */ index) => ({ shade: `${100 - 26 * index}%` });
  return h(
    "section.seat.seat-account",
    { key: seat, class: seat === viewer.seat && "viewers", vars: seatColour(seat) },
    h(
      "header",
      h("h3.seat-title", seatLabel(seat, match.names[seat]), own.rank === 1 && icon("crown")),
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
        "ul.row.sources",
        sources.map(({ text }, index) => h("li", { vars: shade(index) }, text)),
      ),
    ],
    open &&
      own.players.map(({ summary, dearest }) => [
        h("small.soft", summary),
        moments(viewer, dearest, dearMove),
      ]),
    !open && match.chances && h("small.soft", "Choose “See all” for this player’s grades."),
  );
}

/** @param {ReplayViewer} viewer @param {Verdict} verdict */
function dearMove(viewer, verdict) {
  return moment(
    viewer,
    verdict,
    h("span", gradeMark(verdict.label), " ", h("b", verdict.made)),
    h("span", h("span.rose", "Better: "), verdict.best),
    verdict.seat === viewer.seat && h("span.told", verdict.leads_to?.[1]),
    h("small.soft", `Cost ${verdict.cost}`),
  );
}
