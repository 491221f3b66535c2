// The welcome, which asks for a name and teaches the game in a minute, and the rules in full.

import { h } from "../../../viewer/static/dom.js";
import { dialogHeader, field } from "../frame.js";
import { idsAsWords, prose } from "../prose.js";
import { forGood, forThisTab } from "../storage.js";

const MAX_NAME = 24;
const COACHED = [
  "bulb",
  "Learn as you play.",
  "This is a short game, and each step is explained when you reach it.",
];

/** Tells this person from another of the same name, from game to game. */
function personalKey() {
  const key = forGood.get("key") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  forGood.set("key", key);
  return key;
}

export class Guide {
  constructor(session) {
    Object.assign(this, {
      session,
      showing: undefined,
      rules: null,
      problem: "",
      name: forGood.get("name") ?? "",
    });
  }

  set(changes) {
    Object.assign(this, changes);
    this.session.change();
  }

  async openRules() {
    this.set({ showing: "rules", problem: "" });
    if (this.rules) return;
    const { answer, problem } = await this.session.attempt("GET", "seat/rules");
    this.set({ rules: answer?.tree, problem });
  }

  async sitDown(event) {
    event.preventDefault();
    if (this.session.seen.table.needs_name) {
      const { problem } = await this.session.attempt("POST", "seat/name", { name: this.name, key: personalKey() });
      if (problem) return this.set({ problem });
      forGood.set("name", this.name);
    }
    this.close();
  }

  /** Where it is kept that the welcome was read. Each participant of a study gets their own. */
  get welcomed() {
    const { table, view } = this.session.seen;
    return table.next_url ? [forThisTab, `welcomed ${table.id}`] : [forGood, `welcomed ${view.game}`];
  }

  close() {
    const [shelf, key] = this.welcomed;
    shelf.set(key, true);
    this.set({ showing: null });
  }

  dialog(controls) {
    const { table, result } = this.session.seen;
    if (this.showing === undefined) {
      const [shelf, key] = this.welcomed;
      const newcomer = table.playing && !result && !table.closed_for && !shelf.get(key);
      this.showing = newcomer ? "welcome" : null;
    }
    if (table.needs_name && !this.neededName) this.showing = "welcome";
    this.neededName = table.needs_name;
    const welcome = this.showing === "welcome";
    const lessons = welcome && table.coach ? [controls.primer[0], COACHED] : controls.primer;
    const lesson = ([emblem, title, text]) =>
      h("li", h("span.emblem.centred", controls.icon(emblem)), h("p", h("b", `${title} `), text));
    const problem = this.problem && h("p.notice.bad", { role: "alert" }, this.problem);
    return h(
      "dialog.panel.guide",
      { onclose: () => this.showing && this.close(), "aria-label": welcome ? "Welcome" : "Rules" },
      this.showing &&
        h(
          "div.stack",
          welcome ? dialogHeader(`Welcome to ${table.title}`) : dialogHeader("How to play", () => this.close()),
          h("ul.primer", lessons.map(lesson)),
          h(
            "p.soft",
            "Tap a card or a piece to see what it is.",
            table.hints && " Hint shows the best move found.",
          ),
          problem,
          welcome ? this.nameForm(table) : [this.rules && prose(this.rules.map(idsAsWords)), keys()],
        ),
    );
  }

  nameForm(table) {
    const name = h("input", {
      value: this.name,
      oninput: (event) => (this.name = event.target.value),
      maxlength: MAX_NAME,
      required: true,
      autocomplete: "nickname",
      dir: "auto",
    });
    return h(
      "form.row.sit-down",
      { onsubmit: (event) => this.sitDown(event) },
      table.needs_name && field("Your name", name),
      h("button.primary", "Take my seat"),
    );
  }
}

function keys() {
  return h(
    "p.soft",
    "Keys: ",
    h("kbd", "M"),
    " your move, ",
    h("kbd", "T"),
    " talk, ",
    h("kbd", "?"),
    " these rules.",
  );
}
