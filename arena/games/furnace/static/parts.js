// The components of Furnace: goods, buildings and the four action cards.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "./icons.js";
import { capital, count, listed, range, spelled } from "../../../viewer/static/words.js";

const GOODS = {
  iron: { hue: "#4d6a86", worth: "Every 2 give a point." },
  coal: { hue: "#211f1f", worth: "Every 2 give a point." },
  dollars: { hue: "#27713f", worth: "Every $5 gives a point." },
  tokens: { hue: "var(--brass)", worth: "Each gives a point." },
};

export const ACTIONS = {
  extract: { emblem: "pick", hue: "#46586b", text: "Each worker digs 1 iron or 1 coal" },
  trade: { emblem: "swap", hue: "#1d6e63", text: "Each worker buys or sells 1 iron or coal" },
  produce: { emblem: "gear", hue: "#b1470f", text: "Each worker runs one of your buildings" },
  buy: { emblem: "works", hue: "#6f4391", text: "Each worker buys a building from the row" },
};

function goodInWords(name, amount) {
  if (name === "dollars") return `$${amount}`;
  return name === "tokens" ? count(amount, "score token") : `${amount} ${name}`;
}

const present = (amounts) => Object.keys(GOODS).filter((name) => amounts[name]);

export const goodsInWords = (amounts) =>
  listed(present(amounts).map((name) => goodInWords(name, amounts[name]))) || "nothing";

export function good(name, amount) {
  const label = goodInWords(name, amount);
  const face = name === "dollars" ? `$${amount}` : [icon(name === "tokens" ? "star" : name), amount];
  const { hue } = GOODS[name];
  return h("span.good-chip", { class: name, vars: { hue }, role: "img", "aria-label": label }, face);
}

export const goods = (amounts) => present(amounts).map((name) => good(name, amounts[name]));

export function stockOf(stock, change = {}) {
  const pile = (name) =>
    h(
      "div.pile",
      { title: `${capital(goodInWords(name, stock[name]))}. ${GOODS[name].worth}` },
      good(name, stock[name]),
      h(
        "small.soft",
        change[name] ? h("b", `${change[name] > 0 ? "+" : "−"}${Math.abs(change[name])} `) : null,
        name,
      ),
    );
  return h("div.stock", Object.keys(GOODS).map(pile));
}

const SKYLINE_FILLS = { smoke: "#fff7", walls: "#2a201c", windows: "#ffcf6b" };
const EFFECT_EMBLEMS = { iron: "pick", coal: "pick", sell: "swap", buy: "swap", discount: "works" };

export function productionLine({ input, output }) {
  return h(
    "span.row.line",
    goods(input),
    h("span", { role: "img", "aria-label": "makes" }, icon("arrow")),
    h("span.row.line", goods(output)),
  );
}

function abilities(entry, words) {
  return [
    present(entry.output).length > 0 && productionLine(entry),
    present(entry.income).length > 0 && h("span.row.line", goods(entry.income), " a round"),
    entry.effect && h("span", capital(words.at(-1))),
  ];
}

function emblemOf(entry) {
  if (present(entry.output).length) return "gear";
  return entry.effect ? (EFFECT_EMBLEMS[entry.effect.kind.split("_")[0]] ?? "star") : "clock";
}

/** A skyline that is always the same for one name, so that each building has a face of its own. */
function skyline(id) {
  let luck = [...id].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65521, 7) + 1;
  const below = (limit) => (luck = (luck * 17 + 11) % 65521) % limit;
  const shapes = { walls: "", windows: "", smoke: "" };
  for (const place of range(3)) {
    const [x, top] = [24 + place * 24, 20 + below(10)];
    const roof = ["l12 -8l12 8", "l12 -6v6l12 -6v6", "h24", "q12 -14 24 0"][below(4)];
    shapes.walls += `M${x} 44V${top}${roof}V44z`;
    shapes.windows += range(3)
      .map((pane) => `M${x + 4 + pane * 6} ${top + 4}h3v5h-3z`)
      .join("");
    if (place === 1 || below(2)) {
      const [at, tip] = [x + 3 + below(14), 7 + below(6)];
      shapes.walls += `M${at} 44L${at + 1} ${tip}h3l1 ${44 - tip}z`;
      shapes.smoke += `M${at + 2} ${tip}q2 -7 10 -6t14 -3q2 7 -9 7t-15 2z`;
    }
  }
  const paths = Object.entries(SKYLINE_FILLS).map(([part, fill]) => h("path", { d: shapes[part], fill }));
  return h(
    "svg.skyline",
    { viewBox: "0 0 120 44", preserveAspectRatio: "xMidYMax meet", "aria-hidden": true },
    paths,
  );
}

export function building({ view, glossary }, id, { key, onclick, chosen, owned } = {}) {
  const entry = view.content.buildings[id];
  return h(
    onclick ? "button.building" : "div.building",
    {
      key,
      class: [`era-${entry.era}`, chosen && "chosen"],
      onclick,
      "aria-pressed": onclick && Boolean(chosen),
      title: [`${entry.name}: ${count(entry.points, "point")}`, ...glossary.abilities[id].map(capital)].join(
        "\n",
      ),
    },
    h(
      "span.picture",
      skyline(id),
      h("span.kind", icon(emblemOf(entry))),
      h("span.era", "I".repeat(entry.era)),
    ),
    h("span.points.centred", { role: "img", "aria-label": count(entry.points, "point") }, entry.points),
    h("b.title", chosen && icon("check"), entry.name),
    h("span.does", abilities(entry, glossary.abilities[id])),
    !owned && h("span.row.cost", h("small", "Cost"), goods(entry.cost)),
  );
}

export function actionFace(action) {
  return [icon(ACTIONS[action].emblem), h("b", spelled(action))];
}

export const titlesOf = (content, ids) => listed(ids.map((id) => content.buildings[id].name));
