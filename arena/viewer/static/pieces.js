// What every game's drawing shares: seats, speech and standings.
//
// A game draws a `scene`: { view, names, events, waiting, sealed, windowSeconds, views, onCard }.
// `events` are those that this viewer has seen. `views` has every seat's view, in a replay that sees all.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { listed, range } from "./words.js";

const SPEECH_LASTS_STEPS = 3;

export const seatColour = (seat) => ({ seat: `var(--seat-${seat % 6})` });
export const hidden = (text) => h("span.unseen", text);
export const eachSeat = (scene, draw) => range(scene.view.seats).map((seat) => draw(scene, seat));
export const named = (names, seat) => h("bdi.name", names[seat]);

/** Bots and models call each other by seat, so the number always shows. */
export function seatBadge(seat) {
  const title = `Seat ${seat}`;
  return h("span.seat-badge.centred", { vars: seatColour(seat), title, "aria-hidden": true }, seat);
}

export const seatLabel = (seat, name) => [seatBadge(seat), h("bdi.name", name)];

export function seatTitle(scene, seat) {
  const own = seat === scene.view.seat && h("span.you", "you");
  return h("h3.seat-title", seatLabel(seat, scene.names[seat]), own);
}

export function thinking(scene, seat) {
  if (!scene.waiting?.includes(seat)) return null;
  const dots = range(3).map((dot) => h("i", { vars: { dot } }));
  return h("span.thinking", { role: "img", "aria-label": "to move", title: "To move" }, dots);
}

export function lastSpeech(scene, seat) {
  const said = scene.events.findLast((event) => event.type === "speech" && event.seat === seat);
  if (!said || said.step < scene.view.step - SPEECH_LASTS_STEPS) return null;
  const whisper = said.to.length > 0;
  return h(
    "p.bubble.one-line",
    { key: said.id, class: whisper && "whisper", title: said.say, "aria-hidden": true },
    whisper && icon("lock"),
    h("bdi", said.say),
  );
}

export function winnersInWords(result, names) {
  const winners = names.filter((_, seat) => result.ranks[seat] === 1);
  return `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}`;
}

export function standings(result, names, scoreInWords) {
  const seats = range(names.length).sort((one, other) => result.ranks[one] - result.ranks[other]);
  const best = Math.max(1, ...result.scores);
  const row = (seat) =>
    h(
      "li",
      { vars: { ...seatColour(seat), part: Math.max(0, result.scores[seat]) / best } },
      h("span.rank", result.ranks[seat] === 1 ? [icon("crown"), hidden("1")] : result.ranks[seat]),
      seatLabel(seat, names[seat]),
      h("b", scoreInWords(result.scores[seat])),
    );
  return h("ol.standings", { "aria-label": "Final standings" }, seats.map(row));
}
