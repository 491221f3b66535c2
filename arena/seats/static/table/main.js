// The page of a seat or a spectator. A tournament's link leads from match to match.

import { h } from "../../../viewer/static/dom.js";
import { call, pause, tokenInLink } from "../api.js";
import { showMessage } from "../frame.js";
import { loadGame } from "../games.js";
import { TablePage } from "./page.js";

const LOOK_AROUND_SECONDS = 3;
const token = tokenInLink();
let page = null;

function open(match) {
  page?.leave();
  const opened = (page = new TablePage(token, match, open));
  opened.session.follow().catch((error) => {
    if (page !== opened) return;
    opened.leave();
    page = null;
    if (error.status === 401) refuse();
    else if (error.status === 404 && opened.isOnlyMatch())
      location.reload(); // the link opens the next game now
    else if (error.status !== 404) throw error;
  });
}

function refuse() {
  showMessage(
    "This link does not open a seat",
    h("p", "It may be cut short, or replaced. Ask the host for a new one."),
  );
}

async function lookAround() {
  const { matches, done } = await call(token, "GET", "seats");
  for (const game of new Set(matches.map((each) => each.game))) await loadGame(game);
  const next = matches.find((each) => each.decision) ?? matches.find((each) => !each.finished);
  if (!page && (next || (done && matches.length))) open((next ?? matches.at(-1)).match);
  if (!page) showMessage(done ? "Every match is played" : "Waiting for your next match…");
  page?.setOthers(
    matches.filter((each) => !each.finished && each.match !== page.session.match),
    done,
  );
  return done || page?.isOnlyMatch();
}

for (;;) {
  try {
    if (await lookAround()) break;
  } catch (error) {
    if (error.status === 401) {
      refuse();
      break;
    }
    if (!page) showMessage("Trying to reach the table…", h("p", error.message));
  }
  await pause(LOOK_AROUND_SECONDS);
}
