// Solid icons on a grid of 24. They always stand beside words, or are given a label by whoever uses them.

import { h } from "./dom.js";

export const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const PATHS = {
  bolt: "M15 0L3.5 14H11l-2 10L20.5 9.5H13z",
  hat: "M6 3q6-1.5 12 0l-.8 9.5H6.8zm.9 10.8h10.2l-.2 2.7q3.5.3 6.1-1.5Q23 21 12 21T1 15q2.6 1.8 6.1 1.5z",
  recruit: `${disc(9, 7, 4.5)}M0 22q0-9 9-9t9 9zM18.5 5h2.5v3h3v2.5h-3v3h-2.5v-3h-3V8h3z`,
  person: `${disc(12, 6.5, 4.5)}M3 22q0-9.5 9-9.5t9 9.5z`,
  cards: "M10 2h10q2 0 2 2v14q0 2-2 2H10q-2 0-2-2V4q0-2 2-2zM6.5 5v13q0 3.5 3.5 3.5h4L6.5 23 2 6.3z",
  check: "M9 16L21 4l2.5 2.6L9 21 .5 12.5 3 10z",
  cross: "M5 2.5l7 7 7-7L21.5 5l-7 7 7 7-2.5 2.5-7-7-7 7L2.5 19l7-7-7-7z",
  talk: "M5 2h14q4 0 4 4v8q0 4-4 4h-8l-6 5v-5q-4 0-4-4V6q0-4 4-4z",
  lock: "M6 10V7a6 6 0 0 1 12 0v3h3v13H3V10zm3 0h6V7a3 3 0 0 0-6 0z",
  book: "M1 4q6-2 10.2 1v16Q7 18 1 20zm22 0q-6-2-10.2 1v16Q17 18 23 20z",
  bulb: "M12 1a8 8 0 0 1 5 14.2q-1 .8-1 2.3H8q0-1.5-1-2.3A8 8 0 0 1 12 1zM8.5 19h7v2L13 23h-2l-2.5-2z",
  theme: `${disc(12, 12, 10)}M12 4v16a8 8 0 0 0 0-16z`,
  clock: `${disc(12, 12, 11)}M11 5v8l6 3.6 1-1.7-5-3V5z`,
  crown: "M1 6l6 5 5-8 5 8 6-5-2.5 12h-17zm2.5 13.5h17V22h-17z",
  star: "M12 1l3.3 7.2 7.7.9-5.7 5.3 1.5 7.7L12 18.3l-6.8 3.8 1.5-7.7L1 9.1l7.7-.9z",
  ribbon: `${disc(12, 8.5, 7.5)}${disc(12, 8.5, 4)}M6.5 15.5L4.5 24l7.5-3 7.5 3-2-8.5q-5.5 4-11 0z`,
  arrow: "M13 4l9 8-9 8v-6H2v-4h11z",
  play: "M5 2l17 10L5 22z",
  pause: "M4 3h6v18H4zm10 0h6v18h-6z",
  back: "M16 2l2.5 2.5L11 12l7.5 7.5L16 22 6 12z",
  on: "M8 2L5.5 4.5 13 12l-7.5 7.5L8 22l10-10z",
  first: "M3 3h3.5v18H3zm18 0v18L8 12z",
  last: "M21 3h-3.5v18H21zM3 3v18l13-9z",
};

/** A function that draws an icon by name: one of a game's `own` paths, or one of those above. */
export const iconsWith = (own) => (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: own[name] ?? PATHS[name] }));

export const icon = iconsWith({});
