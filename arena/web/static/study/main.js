// A study as a participant meets it: consent, the way to the game, the survey, and the code.

import { call, pause, tokenInLink } from "../../../seats/static/api.js";
import { setTheme, show, showMessage, topBar } from "../../../seats/static/frame.js";
import { prose } from "../../../seats/static/prose.js";
import { forGood, forThisTab } from "../../../seats/static/storage.js";
import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { copyButton } from "../../../viewer/static/inputs.js";
import { count } from "../../../viewer/static/words.js";
import { surveyForm } from "./survey.js";

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {"consent" | "game" | "survey" | "done" | "declined" | "full" | "paused"} stage
 * @property {boolean} has_survey
 * @property {any[]} text
 * @property {string} token
 * @property {boolean} begun
 * @property {string} visitor
 * @property {string} version
 * @property {boolean} may_reopen
 * @property {boolean} known_by_browser
 * @property {number} idle_minutes
 * @property {"finished" | "cut_short" | "abandoned"} outcome
 * @property {import("./survey.js").Question[]} questions
 * @property {string} code
 * @property {string | null} completion_url
 */

const RETRY_SECONDS = 2;
const STEPS = { consent: "Consent", game: "Game", survey: "Survey", done: "Done" };
const EARLY_ENDS = {
  cut_short: "Your game had to end early. That was not your doing, and your code says so.",
  abandoned:
    "You were away from your game for too long, so it does not count as finished. Your code says so.",
};
const key = location.pathname.split("/")[2];
const randomKey = () =>
  [...crypto.getRandomValues(new Uint32Array(5))].map((part) => part.toString(16).padStart(8, "0")).join("");
const visitor = {
  token: tokenInLink() || null,
  link: Object.fromEntries(new URLSearchParams(location.search)),
  browser: forGood.get(`study ${key}`) ?? randomKey(),
};
/** @type {{ page: Page | null, busy: boolean, problem: string }} */
let state = { page: null, busy: false, problem: "" };

/** @param {Partial<typeof state>} changes */
function change(changes) {
  state = { ...state, ...changes };
  if (state.page) draw(state.page);
  else if (state.problem) showMessage("The study cannot be opened", h("p", state.problem));
}

/** In a laboratory, the next participant sits down at the same tab. @param {string} next */
function forgetVisitor(next) {
  forThisTab.clear();
  forThisTab.set("visitor", next);
  setTheme("");
}

/** Every step is safe to send again, so a lost connection is only waited out. @param {string} step */
async function send(step, body = {}) {
  if (state.busy) return;
  let problem = "";
  change({ busy: true, problem: "" });
  for (;;) {
    try {
      const page = await call(key, "POST", step, /** @type {any} */ ({ body: { ...visitor, ...body } }));
      if (page.visitor !== forThisTab.get("visitor") || page.stage === "done") forgetVisitor(page.visitor);
      change({ page, busy: false, problem });
      scrollTo(0, 0);
      return document.querySelector("h2")?.focus();
    } catch (error) {
      const { status, message } = /** @type {{ status: number, message: string }} */ (error);
      if (status === 409 && step !== "visit") {
        [step, body, problem] = ["visit", {}, message]; // the page is out of date, so show the present one
        continue;
      }
      if (status >= 400 && status < 500 && status !== 429) return change({ busy: false, problem: message });
      change({ problem: "The server cannot be reached. Trying again…" });
      await pause(RETRY_SECONDS);
    }
  }
}

function agree() {
  forGood.set(`study ${key}`, visitor.browser);
  send("visit/consent", { version: state.page?.version });
}

/** With no id in the link, only the visitor can tell us that the browser has changed hands. */
function startAfresh() {
  if (!confirm("Start as a new participant? The last one cannot come back after this.")) return;
  forGood.set(`study ${key}`, null);
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}

/** @param {string} text */
const heading = (text) => h("h2", { tabindex: -1 }, text);
/** @param {unknown[]} buttons */
const footer = (...buttons) => [
  state.problem && h("p.notice.bad", { role: "alert" }, state.problem),
  h("footer.row", buttons),
];
/** @param {Page} now */
const earlyEnd = ({ outcome }) => outcome !== "finished" && h("p.notice", EARLY_ENDS[outcome]);

/** @type {Record<Page["stage"], (now: Page) => unknown[]>} */
const STAGES = {
  consent: (now) => [
    heading("Before you begin"),
    state.problem && h("p.notice.bad", { role: "alert" }, state.problem),
    prose(now.text),
    h(
      "footer.row",
      h("button.primary.big", { onclick: agree, disabled: state.busy }, "I agree to take part"),
      h("button.quiet", { onclick: () => change({ page: { ...now, stage: "declined" } }) }, "No, thank you"),
    ),
  ],
  game: (now) => [
    heading(now.begun ? "Your game is waiting" : "Your table is ready"),
    prose(now.text),
    h(
      "p.soft",
      "If you lose the page, open the study’s link again in this browser to go on. ",
      `If the game waits ${count(now.idle_minutes, "minute")} for your move, you lose your place.`,
    ),
    footer(
      h(
        "a.button.primary.big",
        { href: `/table#${now.token}` },
        now.begun ? "Back to my game" : "Start the game",
      ),
    ),
  ],
  survey: (now) => [
    heading("A few questions"),
    earlyEnd(now),
    surveyForm(
      now.questions,
      (answers) => send("visit/survey", { answers, version: now.version }),
      footer(h("button.primary.big", { disabled: state.busy }, "Send and get my code")),
    ),
  ],
  done: (now) => [
    heading("Thank you"),
    earlyEnd(now),
    h(
      "div.code",
      h("small", now.outcome === "finished" ? "Your completion code" : "Your code"),
      h("output", now.code),
      copyButton(now.code, "Copy", () => change({})),
    ),
    prose(now.text),
    now.completion_url && footer(h("a.button.primary.big", { href: now.completion_url }, "Send my code")),
  ],
  declined: () => [
    heading("That is fine"),
    h("p", "Nothing about you was recorded. You can close this page."),
  ],
  full: (now) => [
    heading("This study is full"),
    h(
      "p",
      now.may_reopen ? "A place may come free, so you can try again later." : "Thank you for your interest.",
    ),
  ],
  paused: () => [
    heading("This study is paused"),
    h("p", "It takes no new participants just now. Please try later."),
  ],
};

/** @param {Page} now */
function steps(now) {
  const names = Object.entries(STEPS).filter(([name]) => name !== "survey" || now.has_survey);
  const at = names.findIndex(([name]) => name === now.stage);
  const step = (/** @type {[string, string]} */ [, title], /** @type {number} */ index) =>
    h(
      "li",
      { class: index < at && "past", "aria-current": index === at ? "step" : null },
      h("span.centred", index < at ? icon("check") : String(index + 1)),
      title,
    );
  return at >= 0 && h("ol.steps", names.map(step));
}

/** @param {Page} now */
function draw(now) {
  document.title = now.title;
  show(
    topBar(now.title),
    steps(now),
    h("main.sheet.panel.stack", { key: now.stage }, STAGES[now.stage](now)),
    now.known_by_browser &&
      h("p.aside-link", h("button.quiet.soft", { onclick: startAfresh }, "I am someone else")),
  );
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
await send("visit");
