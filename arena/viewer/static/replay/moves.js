// One seat's answer at one step: the move, what became of it, its grade, and its model's requests.

import { h } from "../dom.js";
import { seatLabel } from "../pieces.js";
import { listed } from "../words.js";
import { drawVerdict } from "./grades.js";
import { drawRequests } from "./requests.js";

const SOURCES = {
  fallback: "Default move: no valid answer",
  timeout: "Default move: out of time",
  forced: "Forced",
};
const WAITS = {
  involved: "Will pass until drawn in again.",
  deal: "Will pass until this deal or round ends.",
  never: "Wants to be asked at the next decision.",
};

/** A move with no `text` was asked for, but the match stopped before it came. */
export function drawMove(viewer, move) {
  const { names, frames } = viewer.match;
  const stopped = frames.length > 0 && move.step >= frames.length - 1;
  return h(
    "article.made.stack",
    { key: `${move.step}.${move.seat}` },
    h(
      "header.row",
      h("h3.seat-title", seatLabel(move.seat, move.player ?? names[move.seat])),
      move.lapse ? h("s", move.text) : h("b", move.text ?? "No move yet"),
    ),
    move.source === "standing" && h("small.soft", "By a standing order, without being asked."),
    move.source === "automatic" && h("small.soft", "Made with no call, as there was no new choice."),
    SOURCES[move.source] && h("p", h("span.tag.bad", SOURCES[move.source])),
    move.lapse && h("p", h("span.tag.bad", "Lapsed"), " ", move.lapse),
    stopped && move.text && h("p", h("span.tag", "Not carried out: the match stopped first")),
    move.grade && drawVerdict(move.grade),
    move.say && labelled(speechLabel(move, names), move.say),
    move.pledge && labelled(pledgeLabel(move, names), move.pledge),
    move.wait && labelled("Standing order", WAITS[move.wait]),
    move.note && labelled("Private note", move.note),
    move.hint && labelled("The hint that was shown", move.hint),
    !move.requests.length &&
      move.mistakes?.map((mistake) => labelled(`Refused as ${mistake.kind}`, mistake.reason)),
    drawRequests(viewer, move.requests),
  );
}

const listeners = (move, names) => listed(move.to.map((seat) => names[seat]));

function speechLabel(move, names) {
  if (!move.heard?.includes("speech")) return "Meant to say, but nobody heard it";
  return move.to.length ? `Whispers to ${listeners(move, names)}` : "Says";
}

function pledgeLabel(move, names) {
  if (!move.heard?.includes("pledged")) return "A pledge that went unheard, or that stood already";
  return move.to.length ? `Pledges in private to ${listeners(move, names)}` : "Pledges";
}

function labelled(label, text) {
  return h("div", h("small.soft", label), h("p.said", { dir: "auto" }, text));
}
