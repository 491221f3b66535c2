// The log. Its sentences come from the server; only speech is laid out here, as a chat.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { seatColour, seatLabel } from "./pieces.js";
import { listed } from "./words.js";

const MARKS = { attack: "bolt", money: "star", pledge: "ribbon", private: "lock" };
const drawn = new WeakMap(); // a long log is described once, not at every update

/** `entries` are `{ event, line }`. Those from step `from` on are marked as the present. */
export function drawLog(entries, names, from = Infinity) {
  const lines = entries
    .filter((entry) => entry.line)
    .map((entry) => {
      const present = entry.event.step >= from;
      if (drawn.get(entry)?.present !== present)
        drawn.set(entry, { present, node: line(entry, names, present) });
      return drawn.get(entry).node;
    });
  return h("div.log", { role: "log", tabindex: 0, "aria-label": "What has happened" }, h("div", lines));
}

function line({ event, line: { text, tone, speaker } }, names, present) {
  const classes = [`tone-${tone}`, present && "present"];
  if (event.type !== "speech") return h("p", { class: classes }, MARKS[tone] && icon(MARKS[tone]), text);
  const whisper = event.to.length > 0;
  const listeners = listed(event.to.map((seat) => names[seat]));
  return h(
    "p",
    { class: [...classes, whisper && "whisper"], vars: seatColour(event.seat) },
    h(
      "span.row.speaker",
      seatLabel(event.seat, speaker ?? names[event.seat]),
      whisper && h("span.soft.to", icon("lock"), ` whispers to ${listeners}`),
    ),
    h("span.said", { dir: "auto" }, event.say),
  );
}
