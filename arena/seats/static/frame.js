// What every page has: the bar at the top, the choice of light or dark, and plain messages.

import { h, render } from "../../viewer/static/dom.js";
import { icon } from "../../viewer/static/icons.js";
import { forGood } from "./storage.js";

const root = document.documentElement;
root.style.colorScheme = forGood.get("theme") ?? "";

export function setTheme(theme) {
  root.style.colorScheme = theme;
  forGood.set("theme", theme);
}

/** Whether it is on the clipboard. A page without TLS has none, so there the text is shown to be copied. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    prompt("Copy this", text);
    return false;
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  setTheme(next === system ? "" : next);
}

export function barButton(label, emblem, onclick, ...more) {
  return h("button.quiet", { onclick, title: label }, icon(emblem), h("span.wide-only", label), more);
}

export function topBar(title, ...tools) {
  return h(
    "header.top-bar",
    h("span.emblem", icon("hat")),
    h("h1", title),
    h("nav", tools, barButton("Light or dark", "theme", switchTheme)),
  );
}

export const show = (...children) => render(document.getElementById("page"), ...children);

export function showMessage(title, ...content) {
  show(topBar("Boardroom Arena"), h("main.message.panel.stack", h("h2", title), content));
}

export function field(label, control, help) {
  return h("label.field", h("span", label), control, help && h("small.soft", help));
}

export function select(value, choose, options, props = {}) {
  return h("select", { ...props, value, onchange: (event) => choose(event.target.value) }, options);
}

export const option = (value, title = value) => h("option", { value }, title);
