// The page of an invitation: a friend takes one of the table's free seats.

import { call, pause, tokenInLink } from "../../seats/static/api.js";
import { show, showMessage, topBar } from "../../seats/static/frame.js";
import { loadGame } from "../../seats/static/games.js";
import { forGood } from "../../seats/static/storage.js";
import { h } from "../../viewer/static/dom.js";
import { icon } from "../../viewer/static/icons.js";
import { seatBadge } from "../../viewer/static/pieces.js";

/** @typedef {{ name: string | null, free: boolean }} Seat */
/** @typedef {{ game: string, title: string, open: boolean, seats: Seat[] }} Invitation */

const REFRESH_SECONDS = 3;
const token = tokenInLink();
const joined = `joined ${token}`;
let problem = "";
let taking = false;

/** @param {number | null} seat */
async function take(seat) {
  if (taking) return;
  taking = true;
  try {
    const link = await call(token, "POST", "join", /** @type {any} */ ({ body: { seat } }));
    forGood.set(joined, link.token);
    location.replace(`/table#${link.token}`);
  } catch (error) {
    problem = /** @type {Error} */ (error).message;
    taking = false;
    await refresh();
  }
}

/** @param {Seat} seat @param {number} index */
function seatRow({ name, free }, index) {
  const state = free && name && "is expected";
  return h(
    "li",
    { class: free && "free" },
    seatBadge(index),
    h("span.grow", h("b", name ?? (free ? "Free seat" : "A person")), " ", h("small.soft", state)),
    free && name && h("button", { onclick: () => take(index) }, `I’m ${name}`),
    !free && h("small.soft", icon("check"), " taken"),
  );
}

/** @param {Invitation} table */
async function draw(table) {
  const { controls } = await loadGame(table.game, { styles: false });
  const { emblem, cover, pitch } = controls.box;
  const own = forGood.get(joined);
  const anyFree = table.seats.some((seat) => seat.free && !seat.name);
  const whyNot = table.open ? "Every seat is taken. Ask the host for a link to watch." : "This game is over.";
  document.title = `Join ${table.title}`;
  show(
    topBar("Boardroom Arena"),
    h(
      "main.sheet.narrow.panel",
      h("header.cover", { vars: { cover } }, controls.icon(emblem), h("h2", table.title), h("p", pitch)),
      h(
        "div.stack",
        h("ul.guest-list", table.seats.map(seatRow)),
        problem && h("p.notice.bad", { role: "alert" }, problem),
        own && h("a.button.primary.big", { href: `/table#${own}` }, "Back to my seat"),
        anyFree &&
          h(
            own ? "button" : "button.primary.big",
            { onclick: () => take(null) },
            own ? "Take another seat" : "Take a seat",
          ),
        !own && !table.seats.some((seat) => seat.free) && h("p.notice", whyNot),
      ),
    ),
  );
}

/** Whether the invitation may still be good. */
async function refresh() {
  try {
    await draw(await call(token, "GET", "join"));
  } catch (error) {
    const { status, message } = /** @type {{ status: number, message: string }} */ (error);
    showMessage(
      status === 401 ? "This link does not open a table" : "Trying to reach the table…",
      h("p", message),
    );
    return status !== 401;
  }
  return true;
}

while (await refresh()) await pause(REFRESH_SECONDS);
