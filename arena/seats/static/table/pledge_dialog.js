// Giving one's word in two taps, and what everyone's word has been worth.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { seatLabel } from "../../../viewer/static/pieces.js";
import { outcomesInWords, recordOf } from "../../../viewer/static/pledge_record.js";
import { capital } from "../../../viewer/static/words.js";
import { dialogHeader } from "../frame.js";

export class PledgeDialog {
  /** @param {import("./talk.js").Talk} talk */
  constructor(talk) {
    this.talk = talk;
    this.showing = false;
    this.problem = "";
    this.to = ""; // it starts as the talk's, but must not readdress a half-written whisper
  }

  /** @param {{ showing?: boolean, problem?: string, to?: string }} changes */
  set(changes) {
    Object.assign(this, changes);
    this.talk.session.change();
  }

  button() {
    const { view, table, result } = this.talk.session.seen;
    if (!table.playing || !table.talk_open || result || !view.pledge_menu) return null;
    const onclick = () => this.set({ showing: true, problem: "", to: this.talk.to });
    return h("button.to-pledge", { type: "button", onclick }, icon("ribbon"), "Pledge");
  }

  /** @param {Move} pledge */
  async give(pledge) {
    this.set({ showing: false });
    const { problem } = await this.talk.say({ pledge }, this.to);
    if (problem) this.set({ showing: true, problem });
  }

  /** @param {PledgeChoices} line */
  line({ words, choices }) {
    const buttons = choices.map(({ label, pledge, bluff }) =>
      h(
        "button",
        { class: bluff && "bluff", "data-pledge": pledge.type, onclick: () => this.give(pledge) },
        label,
      ),
    );
    return h("div.group.stack", h("div.row", words), h("div.row.pledge-choices", buttons));
  }

  /** @param {Turn} turn */
  records({ events, names }) {
    /** @type {{ event: GameEvent, line: { text: string } }[]} */
    const entries = this.talk.session.entries;
    const rows = names.map((_, seat) => {
      const { open, claims, outcomes } = recordOf(events, seat);
      const standing = entries.filter(({ event }) => open.includes(event) || claims.includes(event));
      return h(
        "li",
        h("b", seatLabel(seat, names[seat])),
        h(
          "span",
          { class: !outcomes.size && "soft" },
          capital(outcomesInWords(outcomes) || "nothing settled yet"),
        ),
        standing.map(({ line }) => h("small", icon("ribbon"), ` ${line.text}`)),
      );
    });
    return [h("h3", "Each seat’s record, as you heard it"), h("ul.records", rows)];
  }

  /** @param {Turn} turn @param {(turn: Turn) => PledgeChoices[]} choicesOf */
  draw(turn, choicesOf) {
    if (!this.showing) return h("dialog.panel.pledges");
    const lines = choicesOf(turn).map((line) => this.line(line));
    const close = () => this.set({ showing: false });
    const choose = (/** @type {string} */ to) => this.set({ to });
    return h(
      "dialog.panel.pledges",
      { onclose: close, "aria-label": "Pledges" },
      h(
        "div.stack",
        dialogHeader("Give your word", close),
        h("p.soft", "A pledge binds nobody, but all who hear it see whether you keep it."),
        this.talk.listenerPicker("Who hears the pledge", this.to, choose),
        this.problem && h("p.notice.bad", { role: "alert" }, this.problem),
        lines.length ? lines : h("p.notice", "There is nothing to pledge now."),
        this.records(turn),
      ),
    );
  }
}
