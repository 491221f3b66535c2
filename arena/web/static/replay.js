// The replay of a finished table: `#token=…` for a seat or a spectator, `#table=…` for the host.

import { h } from "../../viewer/static/dom.js";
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

addEventListener("hashchange", () => location.reload());
try {
  const { packed } = link.has("table")
    ? await call(forGood.get("host"), "GET", `tables/${encodeURIComponent(link.get("table"))}/replay`)
    : await call(link.get("token"), "GET", "seat/replay");
  show(topBar("Replay"), h("main.viewer"));
  await mount(document.querySelector("main"), packed, loadGame, {
    step: link.get("step"),
    seat: link.get("seat"),
    onChange: remember,
  });
  document.querySelector(".replay").focus({ preventScroll: true });
} catch (error) {
  const why =
    error.status === 401 ? "This link does not open a table. Ask the host for a new one." : error.message;
  showMessage("There is no replay to show", h("p", why));
}
