// What a seat should know before it moves: what just happened to it, and in a first game, what to do.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { forThisTab } from "../storage.js";

const MOST_SHOWN = 3;

/** @typedef {{ event: GameEvent, line: { text: string } | null }} Entry */

/** Pledges read alike in every game. One that names nobody is aimed at the `leader`.
 * @type {(entry: Entry, seat: number, leader?: number) => News | null} */
const pledgeNews = ({ event, line }, seat, leader) => {
  if (!event.pledge || !line) return null;
  const toThisSeat = (event.pledge.seat ?? leader) === seat || event.to?.includes(seat);
  if (event.type === "pledged") return event.seat !== seat && toThisSeat ? { text: line.text } : null;
  const broken = ["broken", "empty"].includes(event.outcome) && (toThisSeat || event.seat === seat);
  return broken ? { text: line.text, tone: "bad" } : null;
};

export class Notices {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    /** How many entries of the log are old news. @type {number | null} */
    this.read = forThisTab.get(`read ${session.match}`);
    /** The tips that this seat has acted on. @type {string[]} */
    this.learned = forThisTab.get(`learned ${session.match}`) ?? [];
    this.shownTip = "";
  }

  markRead() {
    this.read = this.session.entries.length;
    forThisTab.set(`read ${this.session.match}`, this.read);
  }

  /** A move shows that all this was seen. */
  moved() {
    this.markRead();
    if (this.shownTip) this.learned.push(this.shownTip);
    forThisTab.set(`learned ${this.session.match}`, this.learned);
  }

  /** @param {Turn} turn @param {any} controls The game's. */
  news(turn, controls) {
    if (this.read === null) this.markRead();
    /** @type {Entry[]} */
    const entries = this.session.entries.slice(this.read ?? 0);
    const all = entries.flatMap(
      (entry) =>
        controls.news(entry.event, turn) || pledgeNews(entry, turn.view.seat, controls.leader?.(turn)) || [],
    );
    if (!all.length) return null;
    const onclick = () => {
      this.markRead();
      this.session.change();
    };
    return h(
      "div.news",
      { role: "status" },
      h(
        "ul",
        all.slice(-MOST_SHOWN).map(({ text, tone }) => h("li", { class: tone }, text)),
      ),
      h("button.quiet", { onclick, "aria-label": "Dismiss" }, icon("cross")),
    );
  }

  /** @param {string | undefined} text */
  tip(text) {
    this.shownTip = text && !this.learned.includes(text) ? text : "";
    return this.shownTip && h("p.tip", icon("bulb"), h("span", this.shownTip));
  }
}
