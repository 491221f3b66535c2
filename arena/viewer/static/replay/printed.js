// A replay on paper: the account, and then the whole story with each costly, default or unfolded move in its place.

import { h } from "../dom.js";
import { drawLog } from "../log.js";
import { drawAccount } from "./account.js";
import { drawGraph } from "./graph.js";
import { defaultMovesOf, entriesUpTo, mistakesOf, movesAt } from "./match.js";
import { drawMove } from "./moves.js";

/** @param {ReplayViewer} viewer @param {unknown} position The board at the step that is open, if one is. */
export function drawPrinted(viewer, position) {
  const { match, seat } = viewer;
  const unfolded = match.requests.filter((request) => request.unfolded?.Prompt || request.unfolded?.Reply);
  const notable = [...mistakesOf(match, seat), ...defaultMovesOf(match, seat), ...unfolded];
  const steps = [...new Set([...notable.map((move) => move.step), viewer.step, match.endStep])].sort(
    (a, b) => a - b,
  );
  const story = steps.map((step, index) => {
    const entries = entriesUpTo(match, step - 1, seat).filter(
      (/** @type {{ event: GameEvent }} */ { event }) => index === 0 || event.step >= steps[index - 1],
    );
    const moves = movesAt(match, step, seat).filter(
      (/** @type {StoredMove} */ move) =>
        step === viewer.step || notable.some((each) => each.step === step && each.seat === move.seat),
    );
    return [
      drawLog(entries, match.names),
      moves.map((/** @type {StoredMove} */ move) =>
        h("aside", h("small.soft", `Step ${step}`), drawMove(viewer, move)),
      ),
    ];
  });
  const angle =
    seat === "all"
      ? "every secret shown"
      : `as ${seat === "public" ? "a spectator" : match.names[seat]} saw it`;
  return h(
    "div.arena.printed",
    h("h1", match.title, h("small.soft", ` ${angle}`)),
    drawGraph(viewer),
    drawAccount(viewer),
    position &&
      h("section.position", h("h2", viewer.step < 0 ? "The start" : `Step ${viewer.step}`), position),
    h("h2", "The story"),
    h("div.whole-story", story),
  );
}
