// The survey's form. What is filled in outlives a reload.

import { forThisTab } from "../../../seats/static/storage.js";
import { h } from "../../../viewer/static/dom.js";

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} text
 * @property {"scale" | "choice" | "number" | "text"} type
 * @property {boolean} optional
 * @property {number} points
 * @property {string} low
 * @property {string} high
 * @property {string[]} choices
 * @property {number | null} min
 * @property {number | null} max
 * @property {number} longest
 */

/** It is read from the tab before each drawing, as the participant may have changed. @type {Record<string, string>} */
let draft = {};

/** @param {Question} question */
function answerTo({ id, type }) {
  const given = draft[id] ?? "";
  if (given === "") return null;
  return type === "scale" || type === "number" ? Number(given) : given;
}

/** @param {Question} question */
function control(question) {
  const { id, type, optional } = question;
  const shared = {
    name: id,
    required: !optional,
    oninput: (/** @type {Event} */ event) => {
      draft[id] = /** @type {HTMLInputElement} */ (event.target).value;
      forThisTab.set("survey", draft);
    },
  };
  const typed = { ...shared, value: draft[id] ?? "", "aria-label": question.text };
  const radio = (/** @type {string} */ value) =>
    h(
      "label",
      h("input", { ...shared, type: "radio", value, checked: draft[id] === value }),
      h("span", value),
    );
  if (type === "text") return h("textarea", { ...typed, rows: 3, maxlength: question.longest, dir: "auto" });
  if (type === "number")
    return h("input", { ...typed, type: "number", step: "any", min: question.min, max: question.max });
  if (type === "choice") return h("div.choices", question.choices.map(radio));
  const points = Array.from({ length: question.points }, (_, index) => radio(String(index + 1)));
  return [h("div.scale", points), h("div.ends", h("small", question.low), h("small", question.high))];
}

/**
 * @param {Question[]} questions
 * @param {(answers: Record<string, unknown>) => void} send
 * @param {unknown} footer Holds the button that sends it.
 */
export function surveyForm(questions, send, footer) {
  draft = forThisTab.get("survey") ?? {};
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    send(Object.fromEntries(questions.map((question) => [question.id, answerTo(question)])));
  };
  return h(
    "form.stack.survey",
    { onsubmit, autocomplete: "off" },
    questions.map((question, index) =>
      h(
        "fieldset",
        h("legend", `${index + 1}. ${question.text} `, question.optional && h("small.soft", "(optional)")),
        control(question),
      ),
    ),
    footer,
  );
}
