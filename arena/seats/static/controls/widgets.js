// The parts that moves are built with.

import { h } from "../../../viewer/static/dom.js";

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** With no move it is disabled. The second click of a double click must not answer the next decision. */
export function moveButton(turn, move, classes, ...content) {
  const onclick = (event) => event.detail < 2 && turn.send(move);
  return h("button", { class: classes, onclick, disabled: !move, "data-move": move?.type }, content);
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
  const typed = (event) => {
    if (event.target.value !== "") set(clamp(Math.trunc(Number(event.target.value)), low, high));
  };
  return h(
    "span.stepper",
    step("−", "less", -1),
    h("input", {
      type: "number",
      inputmode: "numeric",
      min: low,
      max: high,
      value,
      "aria-label": label,
      oninput: typed,
      onfocus: (event) => event.target.select(),
      onblur: (event) => (event.target.value = value),
    }),
    step("+", "more", 1),
  );
}

/** A part of the panel that opens. Whether it is open is in the draft, so an update does not shut it. */
export function drawer(turn, name, title, openAtFirst, ...content) {
  const open = turn.draft[name] ?? openAtFirst;
  return h(
    "div.drawer",
    h("button.quiet", { "aria-expanded": open, onclick: () => turn.edit({ [name]: !open }) }, title),
    open && h("div.stack", content),
  );
}
