// What every page has: the bar at the top, the choice of light or dark, and plain messages.

import { h, render } from "../../viewer/static/dom.js";
import { icon } from "../../viewer/static/icons.js";
import { forGood } from "./storage.js";

const root = document.documentElement;
root.style.colorScheme = forGood.get("theme") ?? "";
addEventListener("hashchange", () => location.reload()); // a link's token is there, so it is another page

export function setTheme(theme) {
  root.style.colorScheme = theme;
  forGood.set("theme", theme);
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  setTheme(next === system ? "" : next);
}

export function barButton(label, emblem, onclick) {
  return h("button.quiet", { onclick, title: label }, icon(emblem), h("span.wide-only", label));
}

export function topBar(title, ...tools) {
  return h(
    "header.top-bar",
    h("span.emblem.centred", icon("hat")),
    h("h1.one-line", title),
    h("nav", tools, barButton("Light or dark", "theme", switchTheme)),
  );
}

export function dialogHeader(title, close) {
  const cross = close && h("button.quiet", { onclick: close, "aria-label": "Close" }, icon("cross"));
  return h("header.row", h("h2.grow", title), cross);
}

export const show = (...children) => render(document.getElementById("page"), ...children);

export function showMessage(title, ...content) {
  show(topBar("Boardroom Arena"), h("main.message.panel.stack", h("h2", title), content));
}

export function field(label, control, help) {
  return h("label.field", h("span", label), control, help && h("small.soft", help));
}
