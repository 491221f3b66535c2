// One seat of one match: following it, and sending its moves.

import { call, pause } from "../api.js";
import { forThisTab } from "../storage.js";

const HOLD_SECONDS = 25;
const RETRY_SECONDS = 1.5;
const TRIES = 4;
const STALLED_AFTER_SECONDS = 20;

export class Session {
  constructor(token, match, onChange) {
    Object.assign(this, { token, match, onChange });
    this.seen = null; // the latest answer of GET /api/seat
    this.entries = [];
    this.offline = false;
    this.problem = "";
    this.hint = null;
    this.deadline = null;
    this.sent = null; // the id of the decision that is answered, while the news of that is on its way
    this.previews = new Map();
    this.draft = forThisTab.get(`draft ${match}`) ?? {};
    this.leaving = new AbortController();
  }

  request(method, path, body, query = {}) {
    const options = { body, query: { ...query, match: this.match }, signal: this.leaving.signal };
    return call(this.token, method, path, options);
  }

  get decision() {
    const { decision } = this.seen;
    return decision?.id === this.sent ? null : decision;
  }

  /** A hidden window that goes on and on. The server may not say why, so the page can only tell the time. */
  get stalled() {
    const table = this.seen?.table;
    const seconds = (performance.now() - this.stepBegan) / 1000;
    return table?.waiting === null && seconds > table.window_seconds + STALLED_AFTER_SECONDS;
  }

  /** Until the match ends or is left. Throws if the link stops working. */
  async follow() {
    while (!this.seen?.result && !this.leaving.signal.aborted) {
      // A browser has only six connections to a server, so a tab that nobody looks at does not hold one.
      if (document.hidden && this.seen) await pause(RETRY_SECONDS);
      try {
        await this.readNews(document.hidden || this.offline ? 0 : HOLD_SECONDS);
      } catch (error) {
        if ([401, 404].includes(error.status) || error.status === undefined) throw error;
        this.change({ offline: true });
        await pause(RETRY_SECONDS);
      }
    }
  }

  async readNews(wait) {
    const before = this.seen;
    let after = this.entries.length;
    let seen = await this.request("GET", "seat", null, { after, wait, since: before?.table.version ?? "" });
    if (after && String(seen.table.names) !== String(before.table.names)) {
      after = 0; // the log's sentences hold the old names
      seen = await this.request("GET", "seat", null, { since: "" });
    }
    this.glossary ??= seen.table.glossary;
    const news = seen.events.map((event, index) => ({ event, line: seen.lines[index] }));
    if (seen.decision?.id !== before?.decision?.id)
      Object.assign(this, { problem: "", hint: null, previews: new Map() });
    if (seen.view.step !== before?.view.step) this.stepBegan = performance.now();
    if (this.ranOutOfTime(seen)) this.problem = "Your time ran out, so the default move was made.";
    const left = seen.decision?.seconds_left ?? null;
    const deadline = left === null ? null : performance.now() + left * 1000;
    this.change({ seen, deadline, entries: [...this.entries.slice(0, after), ...news], offline: false });
  }

  ranOutOfTime({ decision, table }) {
    const unanswered = this.seen && this.decision && this.decision.id !== decision?.id;
    return unanswered && table.playing && this.deadline !== null && performance.now() > this.deadline - 500;
  }

  change(changes = {}) {
    Object.assign(this, changes);
    if (!this.leaving.signal.aborted) this.onChange();
  }

  /** What is half built for one deal or round. It outlives updates and reloads. */
  draftFor(key) {
    return this.draft.key === key ? this.draft : { key };
  }

  edit(draft) {
    forThisTab.set(`draft ${this.match}`, draft);
    this.change({ draft, problem: "" });
  }

  /** The server counts the same request once, so a move is safe to send again. */
  async send(move) {
    const { decision } = this;
    if (!decision) return;
    this.change({ sent: decision.id, problem: "" });
    for (let tries = 1; ; tries += 1) {
      try {
        return await this.request("POST", "seat/move", { decision: decision.id, move });
      } catch (error) {
        if (error.status !== 0 || tries === TRIES) {
          const problem = error.status === 409 ? "Too late: the table has moved on." : error.message;
          return this.change({ sent: null, problem });
        }
        await pause(RETRY_SECONDS);
      }
    }
  }

  async askForHint() {
    const { id } = this.decision;
    try {
      const { move } = await this.request("GET", "seat/hint");
      if (this.decision?.id === id) this.change({ hint: move });
    } catch (error) {
      this.change({ problem: error.message });
    }
  }

  /** `{ preview, refusal }`, or null until the server has said. */
  preview(move) {
    const { previews } = this;
    const key = JSON.stringify(move);
    if (!previews.has(key)) {
      previews.set(key, null);
      this.request("POST", "seat/preview", { move }).then(
        (answer) => previews.set(key, answer) && this.change(),
        () => pause(RETRY_SECONDS).then(() => previews.delete(key) && this.change()),
      );
    }
    return previews.get(key);
  }
}
