// Table talk and whispers.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { option, select } from "../../../viewer/static/inputs.js";
import { drawLog } from "../../../viewer/static/log.js";
import { seatBadge } from "../../../viewer/static/pieces.js";
import { forThisTab } from "../storage.js";

const MAX_SPEECH = 600;

export class Talk {
  constructor(session) {
    Object.assign(this, { text: "", problem: "", sending: false, read: null, open: false });
    this.to = "";
    Object.assign(this, forThisTab.get(`talk ${session.match}`));
    this.session = session;
  }

  /** The words and who is to hear them are kept together, so a whisper never comes back as speech to all. */
  keep(changes) {
    Object.assign(this, changes);
    forThisTab.set(`talk ${this.session.match}`, { text: this.text, to: this.to });
    this.session.change();
  }

  focus() {
    this.keep({ open: true });
    (document.querySelector(".chat input") ?? document.querySelector(".log")).focus({ preventScroll: true });
  }

  /** For a phone, where the log is out of sight: the last thing said, and the way in and out. */
  bar() {
    const { entries, seen } = this.session;
    const heard = entries.filter(
      ({ event }) => ["speech", "pledged"].includes(event.type) && event.seat !== seen.view.seat,
    );
    if (this.read === null || this.open) this.read = heard.length;
    const unread = heard.length - this.read;
    const whispered = heard.slice(this.read).some((each) => each.event.to.length > 0);
    const { event, line } = heard.at(-1) ?? {};
    const recent = event && event.step >= seen.view.step - 3;
    const latest = recent && [
      seatBadge(event.seat),
      event.to.length > 0 && icon("lock"),
      h("bdi.latest.one-line", event.say ?? line.text),
    ];
    return h(
      "button.quiet.to-talk",
      {
        onclick: () => this.keep({ open: !this.open }),
        "aria-expanded": this.open,
        "aria-label": "Log and talk",
      },
      this.open
        ? [icon("back"), "Back to the table"]
        : [
            latest || [icon("talk"), "Log and talk"],
            unread > 0 && h("b.unread", { class: whispered && "whispered" }, unread > 9 ? "9+" : unread),
          ],
    );
  }

  say(body, to) {
    return this.session.attempt("POST", "seat/say", { ...body, to: to === "" ? [] : [Number(to)] });
  }

  async send(event) {
    event.preventDefault();
    const { text, to } = this;
    if (!text.trim() || this.sending) return;
    this.keep({ text: "", problem: "", sending: true });
    document.querySelector(".log").scrollTop = 0;
    const { problem } = await this.say({ say: text }, to);
    // Words that were meant for one seat come back addressed to it, whatever was picked meanwhile.
    const unsent = problem && { text: text + this.text, to: to || this.to };
    this.keep({ ...unsent, problem, sending: false });
  }

  listenerPicker(label, to, choose) {
    const { view, table } = this.session.seen;
    if (view.options.talk !== "private") return null;
    const listeners = table.names.map(
      (name, seat) => seat !== view.seat && option(seat, `Whisper to ${name}`),
    );
    return select(label, to, [option("", "Say to everyone"), listeners], choose, to !== "" && "whispering");
  }

  form(pledgeButton) {
    const { table, result } = this.session.seen;
    if (!table.playing || !table.talk_open) return null;
    return h(
      "form.say",
      { onsubmit: (event) => this.send(event) },
      this.problem && h("p.notice.bad", { role: "alert" }, this.problem),
      this.listenerPicker("Who hears it", this.to, (to) => this.keep({ to })) ??
        h("span.soft", "Everyone hears this."),
      pledgeButton,
      h("input", {
        value: this.text,
        oninput: (event) => this.keep({ text: event.target.value }),
        maxlength: MAX_SPEECH,
        dir: "auto",
        autocomplete: "off",
        enterkeyhint: "send",
        placeholder: this.to === "" ? "Say something…" : "Whisper…",
        "aria-label": "What you say",
      }),
      h("button.send", this.to === "" ? "Say" : "Whisper"),
      !result && table.whispers_shown && h("small", "After the game, the replay shows every whisper to everyone."),
      // Shown at every table, so that it does not tell whether a hidden player is a bot.
      !result &&
        h(
          "small.soft",
          pledgeButton ? "Bots cannot read this, but they hear pledges." : "Bots cannot read this.",
        ),
    );
  }

  draw(pledgeButton) {
    const { entries, seen } = this.session;
    return h(
      "section.panel.chat",
      { class: this.open && "open", "aria-label": "Log and talk" },
      h("div.talk-bar", this.bar(), !this.open && pledgeButton),
      drawLog(entries, seen.table.names),
      this.form(pledgeButton),
    );
  }
}
