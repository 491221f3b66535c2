// The replay viewer: step, scrub and jump through a match, as any seat or seeing all.

import { h, render } from "../dom.js";
import { drawLog } from "../log.js";
import { standings, winnersInWords } from "../pieces.js";
import { PLAIN } from "../plain.js";
import { drawAccount } from "./account.js";
import { drawGraph } from "./graph.js";
import { entriesUpTo, mistakesOf, movesAt, START, unpack, viewsAt } from "./match.js";
import { drawMove } from "./moves.js";
import { drawPrinted } from "./printed.js";
import { drawEnlarged } from "./requests.js";
import { drawTransport } from "./transport.js";

const PLAY_MILLISECONDS = 1100;

/** In a shadow root with styles of its own, for a page that knows nothing of ours. */
export function mountApart(element, packed, css, games, options) {
  const root = element.shadowRoot ?? element.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  root.adoptedStyleSheets = [sheet];
  const own = document.createElement("div"); // so that an earlier viewer of this element cannot draw here
  root.replaceChildren(own);
  const loadGame = (game) => {
    sheet.replaceSync(css + (games[game]?.css ?? ""));
    return { drawing: { ...PLAIN, ...games[game]?.drawing } };
  };
  return mount(own, packed, loadGame, options);
}

/**
 * Options: `step` (a number or "end"), `seat` ("all", "public" or a number), `move` (the seat whose move a link
 * is about), `onChange` (it gets those three), and the `linkTo`, `back` and `notice` of `ReplayViewer`.
 */
export async function mount(root, packed, loadGame, options = {}) {
  const match = await unpack(packed);
  return new Viewer(root, match, (await loadGame(match.game)).drawing, options);
}

class Viewer {
  constructor(root, match, drawing, { step = START, seat, move, ...options }) {
    Object.assign(this, { root, match, timer: null, enlarged: null }, options);
    Object.assign(this, { alwaysBefore: false, printing: false, leaving: new AbortController() });
    this.drawing = match.frames.length ? drawing : PLAIN;
    this.chapters = match.events
      .map(({ event }) => ({ step: event.step, seat: event.seat, title: drawing.chapterOf(event) }))
      .filter((chapter) => chapter.title);
    const { signal } = this.leaving;
    addEventListener("beforeprint", () => this.show({ printing: true }), { signal });
    addEventListener("afterprint", () => this.show({ printing: false }), { signal });
    this.show(this.place(step, seat ?? "all", /^\d+$/.test(move) ? Number(move) : undefined));
    if (this.step > START) queueMicrotask(() => this.bringIntoView());
  }

  show(changes) {
    Object.assign(this, changes).draw();
  }

  /** A seat that is mistyped must show less, never more. */
  viewerNamed(seat) {
    if (seat === "public" || seat === "all") return { seat, mistyped: null };
    const exists = /^\d+$/.test(seat) && Number(seat) < this.match.names.length;
    return exists ? { seat: Number(seat), mistyped: null } : { seat: "public", mistyped: String(seat).slice(0, 40) };
  }

  within(step) {
    const number = step === "end" ? this.match.endStep : Number.parseInt(step, 10);
    return Number.isNaN(number) ? START : Math.max(START, Math.min(number, this.match.endStep));
  }

  /** A step opens on a `move`, by default its dearest mistake. The board is then as the mover saw it. */
  place(asked, viewer, move) {
    const [step, seen] = [this.within(asked), this.viewerNamed(viewer)];
    const mistakes = mistakesOf(this.match, seen.seat).filter((grade) => grade.step === step);
    const mover = move === undefined ? (mistakes.sort((one, other) => other.loss - one.loss)[0]?.seat ?? null) : move;
    return { step, ...seen, move: mover, before: mover !== null || this.alwaysBefore };
  }

  get address() {
    return { step: this.step, seat: this.seat, ...(this.move !== null && { move: this.move }) };
  }

  go(step, seat = this.seat, move = undefined) {
    if (this.within(step) === this.match.endStep) this.stop();
    this.show(this.place(step, seat, move));
    this.root.querySelector(".this-step").scrollTop = 0;
    if (!this.root.matches(":focus-within")) this.root.firstChild.focus({ preventScroll: true });
    this.onChange?.(this.address);
  }

  open(step, move) {
    this.stop();
    this.go(step, this.seat, move);
    this.bringIntoView();
  }

  bringIntoView() {
    const top = this.root.firstChild;
    if (top?.getBoundingClientRect().top < 0) top.scrollIntoView();
    const moved = movesAt(this.match, this.step, this.seat).some(({ seat }) => seat === this.move);
    const shown = moved || this.move === null ? ".this-step > header" : ".story"; // free talk is only in the log
    this.root.querySelector(shown)?.scrollIntoView({ block: "nearest" });
  }

  jump(direction) {
    const steps = [START, ...this.chapters.map((chapter) => chapter.step), this.match.endStep];
    this.go(this.nextOf(steps, direction) ?? this.step, this.seat, null);
  }

  /** After the last one comes the first again. */
  jumpToMistake(direction) {
    const steps = mistakesOf(this.match, this.seat).map((grade) => grade.step);
    this.open(this.nextOf(steps, direction) ?? steps.at(direction > 0 ? 0 : -1) ?? this.step);
  }

  nextOf(steps, direction) {
    return direction > 0 ? steps.find((step) => step > this.step) : steps.findLast((step) => step < this.step);
  }

  enlarge(request) {
    this.stop();
    if (request) request.unfolded = { Prompt: true, Reasoning: true, Reply: true };
    this.show({ enlarged: request });
    this.root.querySelector("dialog.enlarged")?.showModal();
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
  }

  playOrPause() {
    if (this.timer) this.stop();
    else this.timer = setInterval(() => this.go(this.step + 1), PLAY_MILLISECONDS);
    this.go(this.timer && this.step === this.match.endStep ? START : this.step);
  }

  destroy() {
    this.stop();
    this.leaving.abort();
    render(this.root);
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("select, pre, .enlarged")) return;
    if (event.key.toLowerCase() === "m") return this.jumpToMistake(event.shiftKey ? -1 : 1);
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    if (event.shiftKey) this.jump(direction);
    else this.go(this.step + direction);
  }

  draw() {
    const { match, step, seat } = this;
    const entries = entriesUpTo(match, step, seat);
    const views = viewsAt(match, this.before ? step - 1 : step, seat);
    const position =
      views &&
      step < match.endStep &&
      this.drawing.draw({
        ...views,
        names: match.names,
        glossary: match.glossary,
        events: entries.map((entry) => entry.event).filter((event) => !this.before || event.step < step),
        waiting: views.view.asked,
      });
    if (this.printing) return render(this.root, drawPrinted(this, position));
    render(
      this.root,
      h(
        "div.arena.replay.stack",
        { key: "screen", tabindex: -1, onkeydown: (event) => this.onKey(event) },
        drawTransport(this),
        this.mistyped !== null &&
          h("p.notice.bad", `This match has no seat “${this.mistyped}”, so it is shown as a spectator saw it.`),
        match.problem && h("p.notice", match.problem),
        h(
          "div.replay-body",
          h("div.replay-main.stack", drawGraph(this), step === match.endStep ? drawAccount(this) : position),
          h("div.replay-side", this.thisStep(), h("div.panel.story", drawLog(entries, match.names, step))),
        ),
        this.enlarged && drawEnlarged(this, this.enlarged),
      ),
    );
    this.root.querySelector(".log").scrollTop = 0;
  }

  thisStep() {
    const { match, step, seat, drawing } = this;
    const moves = movesAt(match, step, seat).sort((one, other) => (other.seat === this.move) - (one.seat === this.move));
    const atEnd = step >= match.lastStep;
    const title = { [START]: match.title, [match.endStep]: "The end" }[step];
    const nothing =
      step === START
        ? "Step on with the buttons or the arrow keys."
        : seat === "all"
          ? "Nobody had a choice to make."
          : "No move here is open to this viewer. The log has what was seen.";
    return h(
      "section.panel.this-step.stack",
      { "aria-label": "This step", tabindex: 0 },
      h(
        "header.row",
        h("h2.grow", title ?? ["Step ", step, h("small.soft", ` of ${match.lastStep}`)]),
        !title &&
          match.frames.length > 0 &&
          h(
            "label",
            h("input", { type: "checkbox", checked: this.before, onchange: () => this.show({ before: !this.before, alwaysBefore: !this.before }) }),
            " Board before it",
          ),
      ),
      moves.length ? moves.map((move) => drawMove(this, move)) : !atEnd && h("p.soft", nothing),
      atEnd &&
        match.result && [
          h("h3", winnersInWords(match.result, match.names)),
          standings(match.result, match.names, drawing.scoreInWords),
        ],
      atEnd &&
        !match.result &&
        h("p.notice", match.is_episode ? "The episode stops here." : "The match stops here, unfinished."),
      step !== match.endStep &&
        (atEnd || step === START) &&
        h("button", { onclick: () => this.go(match.endStep) }, "Read the account of the match"),
    );
  }
}
