// The one place that names the games that have controls of their own.
//
// Controls have `box`, `primer`, `draftKey(view)`, and functions of a turn: `title`, `moves`, and perhaps
// `windowTitle` and `onTable` (what the drawing needs to make its cards clickable). They offer only what
// the menu does, and the server has the last word.

import { BOSS } from "./boss.js";
import { FURNACE } from "./furnace.js";
import { PLAIN } from "./plain.js";

const CONTROLS = new Map([
  ["boss", BOSS],
  ["furnace", FURNACE],
]);

export const controlsOf = (game) => CONTROLS.get(game) ?? PLAIN;
