// Laying out one match: the game, the panel of moves, and talk.

import { h } from "../../../viewer/static/dom.js";
import { barButton, show, topBar } from "../frame.js";
import { partsOf } from "../games.js";
import { reviewLink } from "./ending.js";
import { Guide } from "./guide.js";
import { Notices } from "./notices.js";
import { movePanel } from "./panel.js";
import { PledgeDialog } from "./pledge_dialog.js";
import { scroller, settleCues } from "./scroller.js";
import { Session } from "./session.js";
import { Talk } from "./talk.js";

const find = (selector) => document.querySelector(selector);

/** Opening a dialog is an act, which no description of the page can do. One that has content is to be open. */
function settleDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    if (!dialog.hasChildNodes()) dialog.close();
    else if (!dialog.open) dialog.showModal();
  }
}

export class TablePage {
  constructor(token, match, openMatch) {
    this.session = new Session(token, match, () => this.draw());
    this.talk = new Talk(this.session);
    this.pledges = new PledgeDialog(this.talk);
    this.notices = new Notices(this.session);
    this.session.onMove = () => this.notices.moved();
    this.guide = new Guide(this.session);
    Object.assign(this, { openMatch, others: [], moreToCome: false, shownDecision: null });
    this.ticking = setInterval(() => (this.session.deadline || this.session.stalled) && this.draw(), 500);
    document.onkeydown = (event) => this.onKey(event);
  }

  leave() {
    this.session.leaving.abort();
    clearInterval(this.ticking);
  }

  isOnlyMatch() {
    return this.session.seen?.table.id === this.session.match;
  }

  setOthers(others, done) {
    Object.assign(this, { others, moreToCome: !done && !this.isOnlyMatch() });
    this.draw();
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, dialog"))
      return;
    const act = {
      "?": () => this.guide.openRules(),
      t: () => this.talk.focus(),
      m: () => find(".move-panel h2").focus(),
    }[event.key];
    if (!act || !this.session.seen) return;
    event.preventDefault();
    act();
  }

  /** What a game's drawing and controls work with. */
  turn(controls) {
    const { session } = this;
    const { view, table } = session.seen;
    const draft = session.draftFor(controls.draftKey(view));
    return {
      view,
      names: table.names,
      glossary: session.glossary,
      events: session.entries.map((entry) => entry.event),
      waiting: table.waiting,
      sealed: table.sealed,
      windowSeconds: table.window_seconds,
      draft,
      entries: (type) => view.menu.filter((entry) => entry.type === type),
      edit: (changes) => session.edit({ ...draft, ...changes }),
      opened: session.opened,
      open: (opened) => session.change({ opened, folded: false }),
      send: (move, beside) => session.send(move, beside),
      preview: (move) => session.preview(move),
    };
  }

  draw() {
    const { session } = this;
    if (!session.seen) return;
    const { view, table } = session.seen;
    const { drawing, controls } = partsOf(view.game);
    const turn = this.turn(controls);
    const isNew = session.decision && session.decision.id !== this.shownDecision;
    if (isNew) this.shownDecision = session.decision.id;
    const scene = { ...turn, ...(session.decision && controls.onTable?.(turn)) };
    document.title = `${session.decision ? "● Your move · " : ""}${table.title}`;
    show(
      topBar(
        [table.title, view.seat === null && h("small.watching", "watching")],
        table.last_game_url && h("a.button.quiet", reviewLink(session, table.last_game_url), "Last game"),
        barButton("Rules", "book", () => this.guide.openRules()),
      ),
      h(
        "main.table",
        scroller("game", "game", drawing.draw(scene)),
        movePanel(this, turn, controls, drawing),
        this.talk.draw(controls.pledges && this.pledges.button()),
      ),
      this.guide.dialog(controls),
      this.pledges.draw(turn, controls.pledges),
    );
    settleDialogs();
    if (this.guide.showing !== "welcome") session.beReady();
    if (isNew) for (const part of controls.inSight(turn)) find(part)?.scrollIntoView({ block: "nearest" });
    settleCues();
    // Someone who is typing or reading keeps the focus.
    if (isNew && !document.activeElement.closest("input, select, dialog, .chat")) {
      find(".move-panel h2").focus({ preventScroll: true });
    }
  }
}
