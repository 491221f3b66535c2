// The little Markdown that rules use: headings, lists, tables, emphasis and code. Nothing becomes HTML.

import { h } from "../../viewer/static/dom.js";

const KINDS = [
  ["heading", /^#+ /],
  ["ul", /^\s*[-*] /],
  ["ol", /^\d+\. /],
  ["table", /^\|/],
  ["blank", /^\s*$/],
];

export function inline(text) {
  return text.split(/(\*\*.+?\*\*|`.+?`|\*\w[^*]*\*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", part.slice(1, -1));
    return part.startsWith("**") ? h("b", inline(part.slice(2, -2))) : h("i", part.slice(1, -1));
  });
}

export function markdown(text) {
  const blocks = [];
  for (const line of text.split("\n")) {
    const [kind, mark] = KINDS.find(([, pattern]) => pattern.test(line)) ?? ["p", ""];
    if (blocks.at(-1)?.kind !== kind || kind === "heading") blocks.push({ kind, lines: [] });
    blocks.at(-1).lines.push(line.replace(mark, ""));
  }
  return h("div.prose", blocks.map(block));
}

function block({ kind, lines }) {
  if (kind === "blank") return null;
  if (kind === "heading") return h("h3", inline(lines[0]));
  if (kind === "p") return h("p", inline(lines.join(" ")));
  if (kind !== "table")
    return h(
      kind,
      lines.map((line) => h("li", inline(line))),
    );
  const rows = lines
    .filter((line) => !/^[-:| ]+$/.test(line))
    .map((line) => line.replace(/\|\s*$/, "").split("|"));
  return h(
    "table",
    rows.map((cells, row) =>
      h(
        "tr",
        cells.map((cell) => h(row ? "td" : "th", inline(cell))),
      ),
    ),
  );
}
