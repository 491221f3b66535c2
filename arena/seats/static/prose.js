// Markdown that the server has parsed into a tree.

import { h } from "../../viewer/static/dom.js";

/** @typedef {string | [string, ...any[]]} TreeNode */

/** A page has its own headings, so those of a text all rank below them. @type {(node: TreeNode) => unknown} */
const drawn = (node) =>
  typeof node === "string" ? node : h(/^h\d$/.test(node[0]) ? "h3" : node[0], node.slice(1).map(drawn));

/** @param {TreeNode[]} tree */
export const prose = (tree) => h("div.stack.prose", tree.map(drawn));

/** The words of the first paragraph, to stand within a line. @param {TreeNode[]} tree */
export const firstParagraph = ([first]) => (Array.isArray(first) ? first.slice(1).map(drawn) : null);

/** Rules are written for programs too, and name moves by id. A person gets `open_deal` as words. @type {(node: TreeNode) => TreeNode} */
export const idsAsWords = (node) => {
  if (typeof node === "string") return node;
  return node[0] === "code"
    ? ["em", node[1].replaceAll("_", " ")]
    : [node[0], ...node.slice(1).map(idsAsWords)];
};
