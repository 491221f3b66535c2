// One seat of one match: following it, and sending its moves.

import { call, pause } from "../api.js";
import { forThisTab } from "../storage.js";

const HOLD_SECONDS = 25;
const RETRY_SECONDS = 1.5;
const TRIES = 4;
const STALLED_AFTER_SECONDS = 20;

/** It must still be true when the server is back, since it stays until the next try. */
const inWords = (error) => (error.status === 0 ? "That did not get through. Try again." : error.message);

export class Session {
  constructor(token, match, onChange) {
    this.token = token;
    this.match = match;
    this.onChange = onChange;
    this.seen = null; // the latest answer of GET /api/seat
    this.entries = [];
    this.offline = false;
    this.problem = "";
    this.hint = null;
    this.deadline = null;
    this.sent = null; // the id of the decision that is answered, while the news of that is on its way
    this.opened = null;
    this.folded = false;
    this.ready = false; // the clock waits until the welcome is closed
    this.onMove = () => {};
    this.previews = new Map();
    this.draft = forThisTab.get(`draft ${match}`) ?? {};
    this.leaving = new AbortController();
  }

  request(method, path, body, query = {}) {
    const options = { body, query: { ...query, match: this.match }, signal: this.leaving.signal };
    return call(this.token, method, path, options);
  }

  /** A request that may be refused. Gives `{ answer, problem }`, with the problem in words, or empty. */
  attempt(method, path, body) {
    return this.request(method, path, body).then(
      (answer) => ({ answer, problem: "" }),
      (error) => ({ answer: null, problem: inWords(error) }),
    );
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

  /** A hosted table lives on after its game, for talk and for playing again. */
  get over() {
    const { result, table } = this.seen ?? {};
    return Boolean(result) && !(table.talk_open || table.again || table.replay);
  }

  /** Until the match is over or is left. Throws if the link stops working. */
  async follow() {
    while (!this.over && !this.leaving.signal.aborted) {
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
    const read = (query) => this.request("GET", "seat", null, { ...query, ready: this.ready });
    let seen = await read({ after, wait, since: before?.table.version ?? "" });
    if (after && String(seen.table.names) !== String(before.table.names)) {
      after = 0; // the log's sentences hold the old names
      seen = await read({ since: "" });
    }
    this.glossary ??= seen.table.glossary;
    const news = seen.events.map((event, index) => ({ event, line: seen.lines[index] }));
    if (seen.decision?.id !== before?.decision?.id)
      Object.assign(this, { problem: "", hint: null, opened: null, folded: false, previews: new Map() });
    if (seen.view.step !== before?.view.step) this.stepBegan = performance.now();
    const left = seen.decision?.seconds_left ?? null;
    const deadline = left === null ? null : performance.now() + left * 1000;
    this.change({ seen, deadline, entries: [...this.entries.slice(0, after), ...news], offline: false });
  }

  /** The request that is being held says that we are not, so another must say it. */
  beReady() {
    if (this.ready) return;
    this.ready = true;
    this.request("GET", "seat", null, { after: this.entries.length }).catch(() => {});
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
    this.change({ draft, folded: false, problem: "" });
  }

  /** The server counts the same request once, so a move is safe to send again. */
  async send(move, beside = {}) {
    const { decision } = this;
    if (!decision) return;
    this.onMove();
    this.change({ sent: decision.id, problem: "" });
    for (let tries = 1; ; tries += 1) {
      try {
        return await this.request("POST", "seat/move", { decision: decision.id, move, ...beside });
      } catch (error) {
        if (error.status !== 0 || tries === TRIES) {
          const problem = error.status === 409 ? "Too late: the table has moved on." : inWords(error);
          return this.change({ sent: null, problem });
        }
        await pause(RETRY_SECONDS);
      }
    }
  }

  async askForHint() {
    const { id } = this.decision;
    const { answer: hint, problem } = await this.attempt("GET", "seat/hint");
    if (this.decision?.id === id) this.change({ hint, problem });
  }

  /** Any other request of this seat, whose refusal is shown in the panel. */
  async post(path, body) {
    const { problem } = await this.attempt("POST", path, body);
    this.change({ problem });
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
