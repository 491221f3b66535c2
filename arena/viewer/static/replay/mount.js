// The replay viewer: step, scrub and jump through a match, as any seat or seeing all.

import { h, render } from "../dom.js";
import { icon } from "../icons.js";
import { drawLog } from "../log.js";
import { standings, winnersInWords } from "../pieces.js";
import { PLAIN } from "../plain.js";
import { entriesUpTo, movesAt, unpack, viewsAt } from "./match.js";
import { drawMove } from "./moves.js";

const PLAY_MILLISECONDS = 1100;
const START = -1;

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

/** Options: `step`, `seat` ("all", "public" or a number) and `onChange({ step, seat })`. */
export async function mount(root, packed, loadGame, options = {}) {
  const match = await unpack(packed);
  return new Viewer(root, match, (await loadGame(match.game)).drawing, options);
}

class Viewer {
  constructor(root, match, drawing, { step = START, seat = "all", onChange = null }) {
    Object.assign(this, { root, match, onChange, timer: null, copied: false });
    this.drawing = match.frames.length ? drawing : PLAIN;
    this.chapters = match.events
      .map(({ event }) => ({ step: event.step, title: drawing.chapterOf(event) }))
      .filter((chapter) => chapter.title);
    this.seat = this.viewerNamed(seat);
    this.step = this.within(step);
    this.draw();
  }

  viewerNamed(seat) {
    if (seat === "public") return seat;
    return /^\d+$/.test(seat) && Number(seat) < this.match.names.length ? Number(seat) : "all";
  }

  within(step) {
    const number = Number.parseInt(step, 10);
    return Number.isNaN(number) ? START : Math.max(START, Math.min(number, this.match.lastStep));
  }

  go(step, seat = this.seat) {
    Object.assign(this, { step: this.within(step), seat: this.viewerNamed(seat), copied: false });
    if (this.step === this.match.lastStep) this.stop();
    this.draw();
    this.onChange?.({ step: this.step, seat: this.seat });
  }

  jump(direction) {
    const steps = [START, ...this.chapters.map((chapter) => chapter.step), this.match.lastStep];
    const next =
      direction > 0 ? steps.find((step) => step > this.step) : steps.findLast((step) => step < this.step);
    this.go(next ?? this.step);
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
  }

  playOrPause() {
    if (this.timer) this.stop();
    else this.timer = setInterval(() => this.go(this.step + 1), PLAY_MILLISECONDS);
    this.go(this.timer && this.step === this.match.lastStep ? START : this.step);
  }

  destroy() {
    this.stop();
    render(this.root);
  }

  async copyLink() {
    this.onChange({ step: this.step, seat: this.seat });
    try {
      await navigator.clipboard.writeText(location.href);
      this.copied = true;
      this.draw();
    } catch {
      prompt("The link to this step", location.href); // a page without TLS has no clipboard
    }
  }

  onKey(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.altKey || event.target.matches("select, pre")) return;
    event.preventDefault();
    if (event.shiftKey) this.jump(direction);
    else this.go(this.step + direction);
  }

  draw() {
    const { match, step, seat } = this;
    const entries = entriesUpTo(match, step, seat);
    const views = viewsAt(match, step, seat);
    const scene = views && {
      ...views,
      names: match.names,
      glossary: match.glossary,
      events: entries.map((entry) => entry.event),
      waiting: views.view.asked,
    };
    render(
      this.root,
      h(
        "div.arena.replay",
        { tabindex: -1, onkeydown: (event) => this.onKey(event) },
        this.controls(),
        match.problem && h("p.notice", match.problem),
        h(
          "div.replay-body",
          { class: !scene && "log-only" },
          scene && this.drawing.draw(scene),
          h(
            "div.replay-side",
            this.thisStep(views?.view),
            h("div.panel.story", drawLog(entries, match.names, step)),
          ),
        ),
      ),
    );
    this.root.querySelector(".log").scrollTop = 0;
  }

  controls() {
    const { match, step, chapters } = this;
    const button = (label, emblem, onclick, classes) =>
      h("button", { "aria-label": label, title: label, onclick, class: classes }, icon(emblem));
    const noun = chapters[0]?.title.split(" ")[0].toLowerCase() ?? "part";
    const viewers = [
      ["all", "See all"],
      ["public", "As a spectator"],
      ...match.names.map((name, seat) => [seat, `As ${name}`]),
    ];
    const stops = [{ step: START, title: "Start" }, ...chapters, { step: match.lastStep, title: "End" }];
    const select = (label, value, choices, choose) =>
      h(
        "select",
        { "aria-label": label, value, onchange: (event) => choose(event.target.value) },
        choices.map(([choice, title]) => h("option", { value: choice }, title)),
      );
    return h(
      "div.panel.transport",
      h(
        "div.row",
        button(`Previous ${noun}`, "first", () => this.jump(-1)),
        button("Step back", "back", () => this.go(step - 1)),
        button(
          this.timer ? "Pause" : "Play",
          this.timer ? "pause" : "play",
          () => this.playOrPause(),
          "primary",
        ),
        button("Step on", "on", () => this.go(step + 1)),
        button(`Next ${noun}`, "last", () => this.jump(1)),
      ),
      h("input.scrubber", {
        type: "range",
        min: START,
        max: match.lastStep,
        value: step,
        "aria-label": "Step",
        oninput: (event) => this.go(event.target.value),
      }),
      select(
        "Jump to",
        stops.findLastIndex((stop) => stop.step <= step),
        stops.map((stop, index) => [index, stop.title]),
        (index) => this.go(stops[index].step),
      ),
      select("Seen by", this.seat, viewers, (seat) => this.go(step, seat)),
      this.onChange && h("button", { onclick: () => this.copyLink() }, this.copied ? "Copied" : "Copy link"),
    );
  }

  thisStep(view) {
    const { match, step, seat, drawing } = this;
    const moves = movesAt(match, step, seat);
    const inWords = (move) => drawing.moveInWords(move, match.names, view);
    const atEnd = step === match.lastStep;
    const nothing =
      step === START
        ? "Step on with the buttons or the arrow keys."
        : seat === "all"
          ? "Nobody had a choice to make."
          : "This viewer made no move here. The log has what it saw.";
    return h(
      "section.panel.this-step",
      { "aria-label": "This step", tabindex: 0 },
      h("h2", step === START ? match.title : ["Step ", step, h("small.soft", ` of ${match.lastStep}`)]),
      atEnd &&
        match.result && [
          h("h3", winnersInWords(match.result, match.names)),
          standings(match.result, match.names, drawing.scoreInWords),
        ],
      atEnd && !match.result && h("p.notice", "The match stops here, unfinished."),
      moves.length ? moves.map((move) => drawMove(match, move, inWords)) : !atEnd && h("p.soft", nothing),
    );
  }
}
