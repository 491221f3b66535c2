// A study as a participant meets it: consent, the way to the game, the survey, and the code.

import { call, pause, tokenInLink } from "../../../seats/static/api.js";
import { show, showMessage, topBar } from "../../../seats/static/frame.js";
import { prose } from "../../../seats/static/prose.js";
import { forGood } from "../../../seats/static/storage.js";
import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { forgetDraft, surveyForm } from "./survey.js";

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {keyof typeof STAGES} stage
 * @property {boolean} has_survey
 * @property {any[]} text
 * @property {string} token
 * @property {boolean} begun
 * @property {boolean} cut_short
 * @property {import("./survey.js").Question[]} questions
 * @property {string} code
 * @property {string | null} completion_url
 */

const RETRY_SECONDS = 2;
const STEPS = { consent: "Consent", game: "Game", survey: "Survey", done: "Done" };
const key = location.pathname.split("/")[2];
const randomKey = () =>
  [...crypto.getRandomValues(new Uint32Array(5))].map((part) => part.toString(16).padStart(8, "0"));
const visitor = {
  token: tokenInLink() || null,
  link: Object.fromEntries(new URLSearchParams(location.search)),
  browser: forGood.get(`study ${key}`) ?? randomKey().join(""),
};
/** @type {Page | null} */
let page = null;
let state = { busy: false, problem: "", copied: false };

/** @param {Partial<typeof state>} changes */
function change(changes) {
  state = { ...state, ...changes };
  if (page) draw(page);
  else if (state.problem) showMessage("The study cannot be opened", h("p", state.problem));
}

/** Every step is safe to send again, so a lost connection is only waited out. @param {string} step */
async function send(step, body = {}) {
  if (state.busy) return;
  change({ busy: true, problem: "" });
  for (;;) {
    try {
      page = await call(key, "POST", step, /** @type {any} */ ({ body: { ...visitor, ...body } }));
      change({ busy: false, problem: "" });
      scrollTo(0, 0);
      return document.querySelector("h2")?.focus();
    } catch (error) {
      const { status, message } = /** @type {{ status: number, message: string }} */ (error);
      if (status >= 400 && status < 500 && status !== 429) return change({ busy: false, problem: message });
      change({ problem: "The server cannot be reached. Trying again…" });
      await pause(RETRY_SECONDS);
    }
  }
}

function agree() {
  forGood.set(`study ${key}`, visitor.browser);
  send("visit/consent");
}

/** @param {Page} now */
function decline(now) {
  page = { ...now, stage: "declined" };
  change({});
}

/** @param {string} code */
async function copy(code) {
  try {
    await navigator.clipboard.writeText(code);
    change({ copied: true });
  } catch {
    prompt("Copy this code", code); // a page without TLS has no clipboard
  }
}

/** @param {string} text */
const heading = (text) => h("h2", { tabindex: -1 }, text);
/** @param {unknown[]} buttons */
const footer = (...buttons) => [
  state.problem && h("p.notice.bad", { role: "alert" }, state.problem),
  h("footer", buttons),
];
/** @param {Page} now */
const cutShort = (now) =>
  now.cut_short &&
  h("p.notice", "Your game had to end early. That was not your doing, and you still get your code.");

/** @satisfies {Record<string, (now: Page) => unknown[]>} */
const STAGES = {
  /** @returns {unknown[]} */
  consent: (now) => [
    heading("Before you begin"),
    prose(now.text),
    footer(
      h("button.primary.big", { onclick: agree, disabled: state.busy }, "I agree to take part"),
      h("button.quiet", { onclick: () => decline(now) }, "No, thank you"),
    ),
  ],
  /** @returns {unknown[]} */
  game: (now) => [
    heading(now.begun ? "Your game is waiting" : "Your table is ready"),
    prose(now.text),
    h("p.soft", "If you lose the page, open the study’s link again in this browser to go on."),
    footer(
      h(
        "a.button.primary.big",
        { href: `/table#${now.token}` },
        now.begun ? "Back to my game" : "Start the game",
      ),
    ),
  ],
  /** @returns {unknown[]} */
  survey: (now) => [
    heading("A few questions"),
    cutShort(now),
    surveyForm(
      now.questions,
      (answers) => send("visit/survey", { answers }),
      footer(h("button.primary.big", { disabled: state.busy }, "Send and get my code")),
    ),
  ],
  /** @returns {unknown[]} */
  done: (now) => [
    heading("Thank you"),
    !now.has_survey && cutShort(now),
    h(
      "div.code",
      h("small", "Your completion code"),
      h("output", now.code),
      h("button", { onclick: () => copy(now.code) }, state.copied ? [icon("check"), "Copied"] : "Copy"),
    ),
    prose(now.text),
    now.completion_url && footer(h("a.button.primary.big", { href: now.completion_url }, "Send my code")),
  ],
  declined: () => [
    heading("That is fine"),
    h("p", "Nothing about you was recorded. You can close this page."),
  ],
  full: () => [
    heading("This study is full"),
    h("p", "It takes no more participants. Thank you for your interest."),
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
      h("span", index < at ? icon("check") : String(index + 1)),
      title,
    );
  return at >= 0 && h("ol.steps", names.map(step));
}

/** @param {Page} now */
function draw(now) {
  document.title = now.title;
  if (now.stage === "done") forgetDraft();
  show(
    topBar(now.title),
    steps(now),
    h("main.sheet.panel.stack", { key: now.stage }, STAGES[now.stage](now)),
  );
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
await send("visit");
