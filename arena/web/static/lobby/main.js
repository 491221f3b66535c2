// The host's lobby: make tables, hand out their links, and look after them.

import { h } from "../../../viewer/static/dom.js";
import { call, pause } from "../../../seats/static/api.js";
import { field, show, showMessage, topBar } from "../../../seats/static/frame.js";
import { loadGame } from "../../../seats/static/games.js";
import { forGood } from "../../../seats/static/storage.js";
import { NewTable } from "./new_table.js";
import { tableCard } from "./table_card.js";

const REFRESH_SECONDS = 2;

class Lobby {
  constructor(token, offer) {
    Object.assign(this, { token, offer, tables: [], offline: false, problems: {}, caps: {}, copied: null });
    // The server keeps only hashes, so this browser is the one place where a link can be found again.
    this.links = forGood.get("links") ?? {};
    this.form = new NewTable(this);
  }

  keepLinks(id, links) {
    this.links = { ...forGood.get("links"), ...this.links };
    this.links[id] = { ...this.links[id], ...Object.fromEntries(links.map(({ seat, url }) => [seat, url])) };
    forGood.set("links", this.links);
  }

  /** A request of the host's. If it is refused, the reason shows at `place`. */
  async act(place, method, path, body, then) {
    try {
      const answer = await call(this.token, method, path, { body });
      await then?.(answer);
      this.problems[place] = "";
    } catch (error) {
      this.problems[place] = error.message;
    }
    await this.refresh();
  }

  async refresh() {
    try {
      Object.assign(this, await call(this.token, "GET", "tables"), { offline: false });
    } catch (error) {
      this.offline = true;
      this.turnedAway = error.status === 401;
    }
    this.draw();
  }

  linksAreLocal() {
    const url = this.links[this.tables[0]?.id]?.null;
    return Boolean(url) && ["localhost", "127.0.0.1", "[::1]"].includes(new URL(url).hostname);
  }

  draw() {
    const cards = this.tables.map((table) => tableCard(this, table));
    show(
      topBar("Boardroom Arena", h("a.button.quiet", { href: "/docs" }, "API")),
      h(
        "main.lobby",
        this.form.draw(),
        h(
          "section.stack.tables",
          h("h2", "Your tables"),
          this.offline && h("p.notice.bad", { role: "alert" }, "The server cannot be reached. Trying again…"),
          this.linksAreLocal() &&
            h(
              "p.soft",
              "These links work only on this machine. For friends on your network, start the server with ",
              h("code", "--host"),
              " and this machine’s address.",
            ),
          cards.length ? cards : h("p.none-yet", "No table yet. Deal one, and send each friend a link."),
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

addEventListener("hashchange", () => location.reload());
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
