// The stand-in for a game that has no drawing: its seats, and its view as a list.

import { h } from "./dom.js";
import { eachSeat, lastSpeech, seatColour, seatTitle, thinking } from "./pieces.js";
import { spelled } from "./words.js";

const COMMON = new Set(["game", "seat", "seats", "step", "decision", "asked", "menu", "options", "content"]);

function facts(pairs) {
  return h(
    "dl.facts",
    pairs.map(([name, value]) => h("div", h("dt.soft", spelled(name)), h("dd", shown(value)))),
  );
}

function shown(value) {
  if (value === null || value?.length === 0) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  if (!Array.isArray(value)) return facts(Object.entries(value));
  const flat = value.every((item) => item === null || typeof item !== "object");
  return flat ? value.map(shown).join(", ") : facts(value.map((item, index) => [index, item]));
}

const ownFacts = (view) => Object.entries(view).filter(([name]) => !COMMON.has(name));

function seatPanel(scene, seat) {
  const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(scene.view[name]);
  return h(
    "section.seat",
    { vars: seatColour(seat) },
    h("header", seatTitle(scene, seat), thinking(scene, seat)),
    scene.views && facts(ownFacts(scene.views[seat]).filter(differs)),
    lastSpeech(scene, seat),
  );
}

export const PLAIN = {
  draw: (scene) =>
    h(
      "div.stage.plain",
      h("div.seats", eachSeat(scene, seatPanel)),
      h("section.panel", { "aria-label": "The position" }, facts(ownFacts(scene.view))),
    ),
  scoreInWords: String,
  chapterOf: () => null,
};
