// What the panel offers when a game is over: the standings, a review, another game, or a study's next page.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { standings } from "../../../viewer/static/pieces.js";
import { listed } from "../../../viewer/static/words.js";
import { forThisTab } from "../storage.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session */
export function continueButton({ seen: { table }, token }) {
  return (
    table.next_url && h("a.button.primary", { href: `${table.next_url}#${token}` }, "Continue", icon("arrow"))
  );
}

/**
 * A link's attributes. The seat's token stays in this tab, where the replay finds it.
 * @type {(session: Session, href: string) => object}
 */
const replayLink = ({ token }, href) => ({
  href,
  onclick: () => forThisTab.set(`token ${new URLSearchParams(href.split("#")[1]).get("table")}`, token),
});

/** @type {(session: Session, href: string) => object} */
export const reviewLink = (session, href) =>
  replayLink(session, `${href}&seat=${session.seen.view.seat ?? "all"}&step=end`);

/** @param {Session} session */
function playAgain(session) {
  const { view, table } = session.seen;
  if (!table.again || !table.playing) return {};
  /** @type {number[]} */
  const wanted = table.again.wanted;
  const asked = wanted.includes(view.seat);
  const others = wanted.filter((seat) => seat !== view.seat).map((seat) => table.names[seat]);
  const onclick = () => session.post("seat/again", {});
  const waiting = `Waiting for ${table.again.needs_host ? "the host" : "the others"} to play again…`;
  return {
    note:
      (asked || others.length > 0) && h("p.soft", asked ? waiting : `${listed(others)} would play again.`),
    button: h("button.primary", { onclick, disabled: asked }, "Play again"),
  };
}

/** @type {(session: Session, scoreInWords: (score: number) => string) => { form: unknown, buttons: unknown }} */
export const ending = (session, scoreInWords) => {
  const { result, table, view } = session.seen;
  const again = playAgain(session);
  const replay = table.replay_url ?? `/replay#table=${table.id}`;
  return {
    form: [standings(result, table.names, scoreInWords), again.note],
    buttons: [
      h("div.pair", continueButton(session), again.button),
      (view.seat === null ? table.replay_url : table.replay) &&
        h(
          "div.pair",
          view.seat !== null && h("a.button", reviewLink(session, replay), icon("bulb"), "Review your game"),
          h("a.button", replayLink(session, replay), icon("play"), "Watch the replay"),
        ),
    ],
  };
};
