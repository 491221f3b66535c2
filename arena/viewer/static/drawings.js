// The one place that names the games that have a drawing of their own.

import { BOSS } from "./boss/drawing.js";
import { FURNACE } from "./furnace/drawing.js";
import { PLAIN } from "./plain.js";

const DRAWINGS = new Map([
  ["boss", BOSS],
  ["furnace", FURNACE],
]);

/** `draw(scene)`, `moveInWords(move, names, view)`, `scoreInWords(score)`, and `chapterOf(event)`. */
export const drawingOf = (game) => DRAWINGS.get(game) ?? PLAIN;
