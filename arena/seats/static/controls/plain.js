// The stand-in for a game that has no controls: a form for each entry of the menu.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { option, select } from "../../../viewer/static/inputs.js";
import { spelled } from "../../../viewer/static/words.js";
import { moveButton, stepper } from "./widgets.js";

/**
 * The value of a field and the `inputs` that change it, from its schema and what was `entered` so far.
 * For `enum` and `anyOf`, what is entered is the number of the choice.
 */
function field(label, allowed, entered, set) {
  const choose = (chosen, titles, pick) => {
    const options = titles.map((title, index) => option(index, title));
    return select(label, chosen, options, (index) => pick(Number(index)));
  };
  if (allowed.anyOf) {
    const choice = entered?.choice ?? 0;
    const kinds = allowed.anyOf.map((_, index) => `Kind ${index + 1}`);
    const { value, inputs } = field(label, allowed.anyOf[choice], entered?.inner, (inner) => set({ choice, inner }));
    return { value, inputs: [choose(choice, kinds, (other) => set({ choice: other })), inputs] };
  }
  if (allowed.enum)
    return { value: allowed.enum[entered ?? 0], inputs: choose(entered ?? 0, allowed.enum.map(String), set) };
  if (allowed.type === "integer") {
    const value = entered ?? allowed.minimum;
    return { value, inputs: stepper(label, value, allowed.minimum, allowed.maximum, set) };
  }
  if (allowed.type === "object") {
    const value = {};
    const rows = Object.entries(allowed.properties).map(([name, schema]) => {
      const inner = field(spelled(name), schema, entered?.[name], (to) => set({ ...entered, [name]: to }));
      value[name] = inner.value;
      return h("div.row", h("span.grow", spelled(name)), inner.inputs);
    });
    return { value, inputs: h("div.stack", rows) };
  }
  const { minItems = 0, maxItems } = allowed;
  const items = entered ?? Array(minItems).fill(null);
  const inner = items.map((item, index) =>
    field(`${label} ${index + 1}`, allowed.items, item, (to) => set(items.with(index, to))),
  );
  const inputs = h(
    "div.row",
    inner.map((each) => each.inputs),
    items.length < maxItems && h("button", { onclick: () => set([...items, null]) }, "Add"),
    items.length > minItems && h("button", { onclick: () => set(items.slice(0, -1)) }, "Remove"),
  );
  return { value: inner.map((each) => each.value), inputs };
}

function form(turn, { type, fields }, index) {
  const allowed = { type: "object", properties: fields };
  const { value, inputs } = field(type, allowed, turn.draft[index], (to) => turn.edit({ [index]: to }));
  const button = moveButton(turn, { type, ...value }, "primary", spelled(type));
  return Object.keys(fields).length ? h("div.group.stack", inputs, button) : button;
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
