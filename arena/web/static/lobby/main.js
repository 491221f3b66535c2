// The host's lobby: make tables, hand out their links, and look after them.

import { h } from "../../../viewer/static/dom.js";
import { call, pause } from "../../../seats/static/api.js";
import { field, show, showMessage, topBar } from "../../../seats/static/frame.js";
import { loadGame } from "../../../seats/static/games.js";
import { forGood } from "../../../seats/static/storage.js";
import { firstGame } from "./first_game.js";
import { Links } from "./links.js";
import { NewTable } from "./new_table.js";
import { studyCard } from "./study_card.js";
import { tableCard } from "./table_card.js";

const REFRESH_SECONDS = 1;
const NONE_YET = "No table yet. Deal one, and invite your friends with one link.";

class Lobby {
  constructor(token, offer) {
    Object.assign(this, { token, offer, tables: [], offline: false, problems: {}, caps: {}, skip: 0 });
    this.acting = new Set();
    this.links = new Links(token, () => this.draw());
    this.form = new NewTable(this);
  }

  /** A request of the host's. If it is refused, the reason shows at `place`. */
  async act(place, method, path, body, then) {
    if (this.acting.has(place)) return; // a double click
    this.acting.add(place);
    try {
      const answer = await call(this.token, method, path, { body });
      await then?.(answer);
      this.problems[place] = "";
    } catch (error) {
      this.problems[place] = error.message;
    }
    await this.refresh();
    this.acting.delete(place);
  }

  async refresh() {
    try {
      const listed = await call(this.token, "GET", "tables", { query: { skip: this.skip } });
      const study = this.offer.study && (await call(this.token, "GET", "study"));
      Object.assign(this, listed, { study, offline: false });
    } catch (error) {
      this.offline = true;
      this.turnedAway = error.status === 401;
    }
    this.draw();
  }

  pages() {
    const { skip, ended, page_size: size } = this;
    const turn = (by) => () => Object.assign(this, { skip: skip + by }).refresh();
    return (
      ended > size &&
      h(
        "nav.row",
        { "aria-label": "Ended tables" },
        h("small.soft.grow", `Ended tables ${skip + 1} to ${Math.min(ended, skip + size)} of ${ended}`),
        h("button", { onclick: turn(-size), disabled: skip === 0 }, "Newer"),
        h("button", { onclick: turn(size), disabled: skip + size >= ended }, "Older"),
      )
    );
  }

  draw() {
    const cards = this.tables.map((table) => tableCard(this, table));
    show(
      topBar("Boardroom Arena", h("a.button.quiet", { href: "/docs" }, "API")),
      h(
        "main.lobby",
        this.study ? studyCard(this, this.study) : [firstGame(this), this.form.draw()],
        h(
          "section.stack.tables",
          h("h2", this.study ? "Participants’ tables" : "Your tables"),
          this.offline && h("p.notice.bad", { role: "alert" }, "The server cannot be reached. Trying again…"),
          cards.length ? cards : h("p.none-yet", this.study ? "Nobody has come yet." : NONE_YET),
          this.pages(),
        ),
      ),
    );
  }
}

function askForToken(problem) {
  return new Promise((resolve) => {
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(event.target.elements.token.value.trim());
    };
    showMessage(
      "The host’s lobby",
      h(
        "p",
        "Open the link that ",
        h("code", "arena serve"),
        " printed, or enter its token. Guests need only the link to their seat.",
      ),
      problem && h("p.notice.bad", { role: "alert" }, problem),
      h(
        "form.stack",
        { onsubmit },
        field("Host token", h("input", { name: "token", type: "password", required: true })),
        h("button.primary", "Enter"),
      ),
    );
  });
}

let token = location.hash.slice(1) || forGood.get("host");
history.replaceState(null, "", "/"); // the lobby is often on a screen that guests can see
for (let problem = ""; ; token = null) {
  token ||= await askForToken(problem);
  try {
    const offer = await call(token, "GET", "games");
    await Promise.allSettled(offer.games.map((game) => loadGame(game.id, { styles: false })));
    const lobby = new Lobby(token, offer);
    forGood.set("host", token);
    while (!lobby.turnedAway) await Promise.all([lobby.refresh(), pause(REFRESH_SECONDS)]);
    problem = "The server has a new token since it was started again.";
  } catch (error) {
    problem = error.status ? "That is not this server’s host token." : error.message;
  }
}
