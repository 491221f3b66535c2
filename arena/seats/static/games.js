// A game's own drawing, controls and styles, fetched when a page first needs them.
// Whatever a game leaves out is taken from the stand-ins, which work for any game.

import { PLAIN as PLAIN_DRAWING } from "../../viewer/static/plain.js";
import { PLAIN as PLAIN_CONTROLS } from "./controls/plain.js";

/** @typedef {{ drawing: typeof PLAIN_DRAWING, controls: any }} GameParts */

/** @type {GameParts} */
const STAND_INS = { drawing: PLAIN_DRAWING, controls: PLAIN_CONTROLS };
/** @type {Map<string, GameParts>} */
const loaded = new Map();

/** The stand-ins, until `loadGame` has finished. @param {string} game */
export const partsOf = (game) => loaded.get(game) ?? STAND_INS;

/** @param {string} href */
function addStyles(href) {
  return new Promise((done) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    link.onload = link.onerror = done;
    document.head.append(link);
  });
}

/**
 * @param {string} game
 * @param {{ styles?: boolean }} [wanted] A page that does not draw the game can do without its styles.
 */
export async function loadGame(game, { styles = true } = {}) {
  if (!loaded.has(game)) {
    const folder = `/games/${encodeURIComponent(game)}/static/`;
    /** @type {string[]} */
    const files = await (await fetch(folder)).json();
    /** @type {(name: string) => any} */
    const exportsOf = (name) => (files.includes(name) ? import(folder + name) : {});
    const sheets = files.filter((name) => styles && name.endsWith(".css"));
    const [{ DRAWING }, { CONTROLS }] = await Promise.all([
      exportsOf("drawing.js"),
      exportsOf("controls.js"),
      ...sheets.map((name) => addStyles(folder + name)),
    ]);
    loaded.set(game, {
      drawing: { ...PLAIN_DRAWING, ...DRAWING },
      controls: { ...PLAIN_CONTROLS, ...CONTROLS },
    });
  }
  return partsOf(game);
}
