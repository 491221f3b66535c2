// The replay of a finished table: `#table=…&key=…` for anyone, or `#token=…` for a seat or a spectator.

import { h } from "../../viewer/static/dom.js";
import { unpack } from "../../viewer/static/replay/match.js";
import { mount } from "../../viewer/static/replay/mount.js";
import { call } from "../../seats/static/api.js";
import { show, showMessage, topBar } from "../../seats/static/frame.js";
import { loadGame } from "../../seats/static/games.js";
import { forGood } from "../../seats/static/storage.js";

const link = new URLSearchParams(location.hash.slice(1));

function remember({ step, seat }) {
  link.set("step", step);
  link.set("seat", seat);
  history.replaceState(null, "", `#${link}`);
}

function request(method, what) {
  if (!link.has("table")) return call(link.get("token"), method, `seat/${what}`);
  const token = link.get("key") ?? forGood.get("host");
  return call(token, method, `tables/${encodeURIComponent(link.get("table"))}/${what}`);
}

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

addEventListener("hashchange", () => location.reload());
try {
  const { packed } = await request("GET", "replay");
  show(topBar("Replay"), h("main.viewer"));
  const viewer = await mount(document.querySelector("main"), packed, loadGame, {
    step: link.get("step"),
    seat: link.get("seat"),
    onChange: remember,
  });
  document.querySelector(".replay").focus({ preventScroll: true });
  if (!viewer.match.chances) addGrades(viewer);
} catch (error) {
  const why =
    error.status === 401 ? "This link does not open a table. Ask the host for a new one." : error.message;
  showMessage("There is no replay to show", h("p", why));
}
