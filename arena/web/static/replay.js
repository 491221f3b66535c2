// The replay of a finished table, at `#table=…&key=…`. A seat's token is never in the address, which gets
// shared. It comes from the tab, where the table's page left it.

import { h } from "../../viewer/static/dom.js";
import { unpack } from "../../viewer/static/replay/match.js";
import { mount } from "../../viewer/static/replay/mount.js";
import { call, pause } from "../../seats/static/api.js";
import { show, showMessage, topBar } from "../../seats/static/frame.js";
import { loadGame } from "../../seats/static/games.js";
import { forGood, forThisTab } from "../../seats/static/storage.js";

const LOOK_SECONDS = 3;
const link = new URLSearchParams(location.hash.slice(1));
const table = link.get("table");
const seatToken = forThisTab.get(`token ${table}`);
const seatLink = `/table#${seatToken}`;

/** With the first of this visitor's tokens that still works. */
async function request(method, what) {
  const tokens = [seatToken, link.get("key"), forGood.get("host")].filter(Boolean);
  for (;;) {
    try {
      return await call(tokens.shift(), method, `tables/${encodeURIComponent(table)}/${what}`);
    } catch (error) {
      if (error.status !== 401 || !tokens.length) throw error;
    }
  }
}

const linkTo = (url, at) =>
  `${location.origin}${url}&${new URLSearchParams(Object.entries(at).filter(([, value]) => value != null))}`;

/** The replay can be watched meanwhile. */
async function addGrades(viewer) {
  viewer.show({ grading: "Grading every move. The graph and the mistakes will appear here shortly…" });
  try {
    let status = "grading";
    while (status === "grading") ({ status } = await request("POST", "grades"));
    if (status === "failed") throw new Error("The server's log says why.");
    viewer.show({ match: await unpack((await request("GET", "replay")).packed), grading: null });
  } catch (error) {
    viewer.show({ grading: `This match could not be graded. ${error.message}` });
  }
}

/** Asking for the list of matches does not count as sitting down, so it starts no clock. */
async function watchForRematch(viewer) {
  for (; ; await pause(LOOK_SECONDS)) {
    const found = await call(seatToken, "GET", "seats").catch((error) => error);
    if (found.status === 401) return viewer.show({ back: null });
    if (found.matches?.some(({ match, finished }) => match !== table && !finished))
      return viewer.show({ notice: ["The next game has begun. ", h("a", { href: seatLink }, "Go to the table")] });
  }
}

try {
  const { packed, url } = await request("GET", "replay");
  show(topBar("Replay"), h("main.viewer"));
  const viewer = await mount(document.querySelector("main"), packed, loadGame, {
    step: link.get("step"),
    seat: link.get("seat"),
    move: link.get("move"),
    onChange: (at) => history.replaceState(null, "", linkTo(url ?? `/replay#table=${table}`, at)),
    linkTo: url && ((at) => linkTo(url, at)),
    back: seatToken && { label: "Back to the table", href: seatLink },
  });
  document.querySelector(".replay").focus({ preventScroll: true });
  if (!viewer.match.chances) addGrades(viewer);
  if (seatToken) watchForRematch(viewer);
} catch (error) {
  const why = error.status === 401 ? "This link is cut short, replaced or withdrawn. Ask the host for a new one." : error.message;
  showMessage("There is no replay to show", h("p", why));
}
