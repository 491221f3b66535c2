// The inputs that a replay shares with the other pages.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @type {(label: string | null, value: unknown, options: unknown, choose: (value: string) => void, classes?: unknown) => unknown} */
export const select = (label, value, options, choose, classes) => {
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ event) => choose(event.target.value);
  return h("select", { "aria-label": label, class: classes, value, onchange }, options);
};

/** @param {unknown} value */
export const option = (value, title = value) => h("option", { value }, title);

let copied = "";

/** @type {(text: string, label: string, redraw: () => void, props?: object) => unknown} */
export const copyButton = (text, label, redraw, props) => {
  const onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      copied = text;
      redraw();
    } catch {
      prompt("Copy this", text); // a page without TLS has no clipboard
    }
  };
  return h("button", { ...props, onclick }, copied === text ? [icon("check"), "Copied"] : label);
};
