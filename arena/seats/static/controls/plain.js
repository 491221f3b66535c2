// The stand-in for a game that has no controls: a form for each entry of the menu.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { option, select } from "../../../viewer/static/inputs.js";
import { range, spelled } from "../../../viewer/static/words.js";
import { moveButton, stepper } from "./widgets.js";

const mapped = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([name, inner]) => [name, change(inner, name)]));

// A form holds what was entered; for `enum` and `anyOf`, that is the number of the choice.
function valueOf(allowed, entered) {
  if (allowed.anyOf) return valueOf(allowed.anyOf[entered?.choice ?? 0], entered?.inner);
  if (allowed.enum) return allowed.enum[entered ?? 0];
  if (allowed.type === "integer") return entered ?? allowed.minimum;
  if (allowed.type === "object")
    return mapped(allowed.properties, (inner, name) => valueOf(inner, entered?.[name]));
  return itemsOf(allowed, entered).map((item) => valueOf(allowed.items, item));
}

const itemsOf = (allowed, entered) => entered ?? range(allowed.minItems ?? 0).map(() => null);

function input(label, allowed, entered, set) {
  const choose = (value, titles, pick) =>
    select(
      label,
      value,
      titles.map((title, index) => option(index, title)),
      (index) => pick(Number(index)),
    );
  if (allowed.anyOf) {
    const choice = entered?.choice ?? 0;
    return [
      choose(
        choice,
        allowed.anyOf.map((_, index) => `Kind ${index + 1}`),
        (other) => set({ choice: other }),
      ),
      input(label, allowed.anyOf[choice], entered?.inner, (inner) => set({ choice, inner })),
    ];
  }
  if (allowed.enum) return choose(entered ?? 0, allowed.enum.map(String), set);
  if (allowed.type === "integer")
    return stepper(label, entered ?? allowed.minimum, allowed.minimum, allowed.maximum, set);
  if (allowed.type === "object") {
    const row = ([name, inner]) =>
      h(
        "div.row",
        h("span.grow", spelled(name)),
        input(spelled(name), inner, entered?.[name], (value) => set({ ...entered, [name]: value })),
      );
    return h("div.stack", Object.entries(allowed.properties).map(row));
  }
  const items = itemsOf(allowed, entered);
  return h(
    "div.row",
    items.map((item, index) =>
      input(`${label} ${index + 1}`, allowed.items, item, (value) => set(items.with(index, value))),
    ),
    items.length < allowed.maxItems && h("button", { onclick: () => set([...items, null]) }, "Add"),
    items.length > (allowed.minItems ?? 0) &&
      h("button", { onclick: () => set(items.slice(0, -1)) }, "Remove"),
  );
}

function form(turn, { type, fields }, index) {
  const [allowed, entered] = [{ type: "object", properties: fields }, turn.draft[index]];
  const button = moveButton(turn, { type, ...valueOf(allowed, entered) }, "primary", spelled(type));
  if (!Object.keys(fields).length) return button;
  return h(
    "div.group.stack",
    input(type, allowed, entered, (value) => turn.edit({ [index]: value })),
    button,
  );
}

export const PLAIN = {
  icon,
  box: { emblem: "cards", cover: "#35577d", pitch: "" },
  primer: [
    [
      "book",
      "New to this game?",
      "The rules are behind the Rules button. The panel offers your legal moves.",
    ],
  ],
  draftKey: (view) => `step ${view.step}`,
  title: ({ view }) => `Your move: ${spelled(view.decision).toLowerCase()}`,
  moves: (turn) => ({ form: turn.view.menu.map((entry, index) => form(turn, entry, index)) }),
  inSight: () => [],
  news: () => null,
  tip: () => null,
};
