// The parts that moves are built with.

import { h } from "../../../viewer/static/dom.js";

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** Given only a type of move, it is disabled. A double click must not answer the next decision too. */
export function moveButton(turn, move, classes, ...content) {
  if (typeof move === "string")
    return h("button", { class: classes, disabled: true, "data-leads-to": move }, content);
  const onclick = (event) => event.detail < 2 && turn.send(move);
  return h("button", { class: classes, onclick, "data-move": move.type }, content);
}

/** A move with no fields, if the menu has it. */
export function plainMove(turn, type, classes, ...content) {
  return turn.entries(type).length > 0 && moveButton(turn, { type }, classes, ...content);
}

export const explained = (title, text) => h("span.explained", h("b", title), h("small", text));

export function toggle(label, on, onclick, ...content) {
  return h(
    "button.toggle",
    { key: label, "aria-pressed": on, "aria-label": label, title: label, onclick },
    content,
  );
}

let typing = null;
const isTypingIn = (label) => document.activeElement?.getAttribute("aria-label") === label;

export function stepper(label, value, low, high, set) {
  const step = (sign, word, by) =>
    h(
      "button",
      {
        "aria-label": `${label}: ${word}`,
        tabindex: -1,
        disabled: clamp(value + by, low, high) === value,
        onclick: () => set(value + by),
      },
      sign,
    );
  // What is typed stays as it is until the field is left: the 1 of 10 may be under the limit.
  const typed = (event) => {
    typing = event.target.value;
    if (typing !== "") set(clamp(Math.trunc(Number(typing)), low, high));
  };
  const left = (event) => {
    typing = null;
    event.target.value = value;
  };
  return h(
    "span.stepper",
    step("−", "less", -1),
    h("input", {
      type: "number",
      inputmode: "numeric",
      min: low,
      max: high,
      value: typing !== null && isTypingIn(label) ? typing : value,
      "aria-label": label,
      oninput: typed,
      onfocus: (event) => {
        typing = null;
        event.target.select();
      },
      onblur: left,
    }),
    step("+", "more", 1),
  );
}
