// Solid icons on a grid of 24. They always stand beside words, or are given a label by whoever uses them.

import { h } from "./dom.js";

const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const PATHS = {
  plane:
    "M12 1c1 0 1.7 1.5 1.7 3v4.7L23 14v2.4l-9.3-2.7v4.8l2.8 2.2V23L12 21.7 7.5 23v-2.3" +
    "l2.8-2.2v-4.8L1 16.4V14l9.3-5.3V4c0-1.5.7-3 1.7-3z",
  bank: "M12 1l11 6v2H1V7zM3 10.5h3V18H3zm5 0h3V18H8zm5 0h3V18h-3zm5 0h3V18h-3zM1 19.5h22V23H1z",
  reel:
    disc(12, 12, 11) +
    disc(12, 6, 2.6) +
    disc(17.7, 10.2, 2.6) +
    disc(15.5, 16.9, 2.6) +
    disc(8.5, 16.9, 2.6) +
    disc(6.3, 10.2, 2.6) +
    disc(12, 12, 1),
  gem:
    "M6 3h3L7 8.5H1.5zm4.3 0h3.4l2 5.5H8.3zM15 3h3l4.5 5.5H17zM1.5 9.7H7L10.5 21zm6.8 0h7.4" +
    "L12 22.5zm8.7 0h5.5L13.5 21z",
  bolt: "M15 0L3.5 14H11l-2 10L20.5 9.5H13z",
  ship: "M10 3h4v4h4v5H6V7h4zM1 13.5h22L19 21H5z",
  hat: "M6 3q6-1.5 12 0l-.8 9.5H6.8zm.9 10.8h10.2l-.2 2.7q3.5.3 6.1-1.5Q23 21 12 21T1 15q2.6 1.8 6.1 1.5z",
  suitcase:
    "M8 3h8v4h-2V5h-4v2H8zM4 7h1v14H4q-3 0-3-3v-8q0-3 3-3zm2.5 0h11v14h-11zM19 7h1q3 0 3 3v8q0 3-3 3h-1z",
  recruit: `${disc(9, 7, 4.5)}M0 22q0-9 9-9t9 9zM18.5 5h2.5v3h3v2.5h-3v3h-2.5v-3h-3V8h3z`,
  person: `${disc(12, 6.5, 4.5)}M3 22q0-9.5 9-9.5t9 9.5z`,
  stop: "M7.4 1h9.2L23 7.4v9.2L16.6 23H7.4L1 16.6V7.4zM5 10v4h14v-4z",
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
  iron: "M3 3h18v4.5l-6.5 1.5v6l6.5 1.5V21H3v-4.5L9.5 15V9L3 7.5z",
  coal: "M9 3l8 1 2 5-8 2-6-3zM4.3 9l6.2 3.2 1 8.8L4 19l-3-5zm7.5 3l7.8-1.9L23 15l-4 5.5-6.2.5z",
  pick: "M5 2q11-1 17 17-4-7-7-9.5L4 23l-3-2.5L12.5 7Q10 4.5 5 2z",
  swap: "M16 1l7 6-7 6V9H3V5h13zM8 11v4h13v4H8v4l-7-6z",
  gear:
    "M10 1h4l.6 3.2 2.3 1.3 3.1-1.1 2.2 3.6-2.4 2.2v3.6l2.4 2.2-2.2 3.6-3.1-1.1" +
    `-2.3 1.3L14 23h-4l-.6-3.2-2.3-1.3L4 19.6 1.8 16l2.4-2.2v-3.6L1.8 8 4 4.4l3.1 1.1 2.3-1.3z` +
    disc(12, 12, 3.8),
  works: "M2 2h4l1 11 5-4v4l5-4v4l6-4v13H1z",
  arrow: "M13 4l9 8-9 8v-6H2v-4h11z",
  play: "M5 2l17 10L5 22z",
  pause: "M4 3h6v18H4zm10 0h6v18h-6z",
  back: "M16 2l2.5 2.5L11 12l7.5 7.5L16 22 6 12z",
  on: "M8 2L5.5 4.5 13 12l-7.5 7.5L8 22l10-10z",
  first: "M3 3h3.5v18H3zm18 0v18L8 12z",
  last: "M21 3h-3.5v18H21zM3 3v18l13-9z",
};

export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
}
