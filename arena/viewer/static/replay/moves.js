// The moves of one step, each with what its model was sent and what it answered.

import { h } from "../dom.js";
import { named, seatBadge } from "../pieces.js";
import { listed } from "../words.js";
import { promptOf } from "./match.js";

const SOURCES = {
  fallback: "Default move: no valid answer",
  timeout: "Default move: out of time",
  forced: "Forced",
};

export function drawMove(match, move, inWords) {
  const { names } = match;
  const heard = move.to.length ? `Whispers to ${listed(move.to.map((seat) => names[seat]))}` : "Says";
  return h(
    "article.made",
    h("h3.seat-title", seatBadge(move.seat), named(names, move.seat)),
    h("p", h("b", inWords(move.move))),
    SOURCES[move.source] && h("p", h("span.tag.bad", SOURCES[move.source])),
    move.say && labelled(heard, move.say),
    move.note && labelled("Private note", move.note),
    !move.calls.length &&
      move.mistakes?.map((mistake) => labelled(`Refused as ${mistake.kind}`, mistake.reason)),
    move.calls.map((call, index) => drawCall(match, call, move.calls.length > 1 ? `Try ${index + 1}: ` : "")),
  );
}

function labelled(label, text) {
  return h("div", h("small.soft", label), h("p.said", { dir: "auto" }, text));
}

function fold(title, open, ...content) {
  return h("details", { open }, h("summary", title), content);
}

function drawCall(match, call, attempt) {
  const text = (words) => h("pre", { dir: "auto", tabindex: 0 }, words);
  const cost =
    call.cost === null
      ? "cost unknown"
      : call.cost > 0 && call.cost < 0.00005
        ? "<$0.0001"
        : `$${call.cost.toFixed(4)}`;
  const message = ({ role, text: words }) => [h("small.soft", role), text(words)];
  return h(
    "div.model-call",
    h("small.soft", `${attempt}${call.model} · ${call.latency.toFixed(1)} s · ${cost}`),
    call.problem && labelled(`Refused as ${call.problem.kind}`, call.problem.reason),
    call.reasoning && fold("Reasoning", true, text(call.reasoning)),
    fold("Reply", false, text(call.reply)),
    call.prompt
      ? fold("Prompt", false, promptOf(match, call).map(message))
      : h("small.soft", "The prompt is not included."),
  );
}
