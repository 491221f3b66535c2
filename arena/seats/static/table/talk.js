// Table talk and whispers.

import { h } from "../../../viewer/static/dom.js";
import { barButton, option, select } from "../frame.js";

const MAX_SPEECH = 600;

export class Talk {
  constructor(session) {
    Object.assign(this, { session, text: "", to: "", problem: "", sending: false, read: null });
  }

  heard() {
    const { entries, seen } = this.session;
    return entries.filter(({ event }) => event.type === "speech" && event.seat !== seen.view.seat).length;
  }

  focus() {
    this.read = this.heard();
    this.session.change();
    document.querySelector(".chat").scrollIntoView({ block: "end" });
    (document.querySelector(".chat input") ?? document.querySelector(".log")).focus({ preventScroll: true });
  }

  /** For a phone, where the log is out of sight. */
  button() {
    const inSight = document.querySelector(".chat")?.getBoundingClientRect().bottom < innerHeight + 60;
    if (this.read === null || inSight) this.read = this.heard();
    const unread = this.heard() - this.read;
    return h(
      "span.to-talk",
      barButton(
        "Log and talk",
        "talk",
        () => this.focus(),
        unread > 0 && h("b.unread", unread > 9 ? "9+" : unread),
      ),
    );
  }

  async send(event) {
    event.preventDefault();
    const { text, to, session } = this;
    if (!text.trim() || this.sending) return;
    Object.assign(this, { text: "", problem: "", sending: true });
    session.change();
    document.querySelector(".log").scrollTop = 0;
    try {
      await session.request("POST", "seat/say", { say: text, to: to === "" ? [] : [Number(to)] });
    } catch (error) {
      Object.assign(this, { text: text + this.text, problem: error.message });
    }
    this.sending = false;
    session.change();
  }

  form() {
    const { view, table, result } = this.session.seen;
    if (!table.playing || result || view.options.talk === "none") return null;
    const listeners = table.names.map(
      (name, seat) => seat !== view.seat && option(seat, `Whisper to ${name}`),
    );
    const choose = (to) => {
      this.to = to;
      this.session.change();
    };
    return h(
      "form.say",
      { onsubmit: (event) => this.send(event), class: this.to !== "" && "whispering" },
      this.problem && h("p.notice.bad", { role: "alert" }, this.problem),
      view.options.talk === "private" &&
        select(this.to, choose, [option("", "To all"), listeners], { "aria-label": "Who hears it" }),
      h("input", {
        value: this.text,
        oninput: (event) => (this.text = event.target.value),
        maxlength: MAX_SPEECH,
        dir: "auto",
        autocomplete: "off",
        enterkeyhint: "send",
        placeholder: this.to === "" ? "Say something…" : "Whisper…",
        "aria-label": "What you say",
      }),
      h("button", "Send"),
    );
  }
}
