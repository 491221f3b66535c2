// The welcome, which asks for a name and teaches the game in a minute, and the rules in full.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { field } from "../frame.js";
import { prose } from "../prose.js";
import { forGood } from "../storage.js";

const MAX_NAME = 24;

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
    try {
      this.set({ rules: this.rules ?? (await this.session.request("GET", "seat/rules")).tree });
    } catch (error) {
      this.set({ problem: error.message });
    }
  }

  async sitDown(event) {
    event.preventDefault();
    try {
      if (this.session.seen.table.needs_name) {
        await this.session.request("POST", "seat/name", { name: this.name });
        forGood.set("name", this.name);
      }
      this.close();
    } catch (error) {
      this.set({ problem: error.message });
    }
  }

  close() {
    forGood.set(`welcomed ${this.session.seen.view.game}`, true);
    this.set({ showing: null });
  }

  dialog(controls) {
    const { table, view, result } = this.session.seen;
    if (this.showing === undefined) {
      const newcomer = table.playing && !result && !forGood.get(`welcomed ${view.game}`);
      this.showing = newcomer ? "welcome" : null;
    }
    if (table.needs_name && !this.neededName) this.showing = "welcome";
    this.neededName = table.needs_name;
    const lessons = controls.primer.filter(([emblem]) => table.hints || emblem !== "bulb");
    const lesson = ([emblem, title, text]) =>
      h("li", h("span.emblem", controls.icon(emblem)), h("p", h("b", `${title} `), text));
    const problem = this.problem && h("p.notice.bad", { role: "alert" }, this.problem);
    const welcome = this.showing === "welcome";
    return h(
      "dialog.panel",
      { onclose: () => this.showing && this.close(), "aria-label": welcome ? "Welcome" : "Rules" },
      this.showing &&
        h(
          "div.stack",
          h(
            "header.row",
            h("h2.grow", welcome ? `Welcome to ${table.title}` : "How to play"),
            !welcome &&
              h("button.quiet", { onclick: () => this.close(), "aria-label": "Close" }, icon("cross")),
          ),
          h("ul.primer", lessons.map(lesson)),
          problem,
          welcome ? this.nameForm(table) : [this.rules && prose(this.rules), keys()],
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
      "form.sit-down",
      { onsubmit: (event) => this.sitDown(event) },
      table.needs_name && field("Your name", name),
      h("button.primary", "Take my seat"),
    );
  }

  /** Opening a dialog is an act, which no description of the page can do. */
  settle() {
    const dialog = document.querySelector("dialog");
    if (this.showing && !dialog.open) dialog.showModal();
    if (!this.showing && dialog.open) dialog.close();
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
