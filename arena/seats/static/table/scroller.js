// A part of the page that scrolls by itself, and says so whenever some of it is out of sight.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";

const SLACK = 10; // pixels that may be hidden without a cue: no more than the padding

/** @param {Element} content */
function markCues(content) {
  const below = content.scrollHeight - content.clientHeight - content.scrollTop;
  content.toggleAttribute("data-more-above", content.scrollTop > SLACK);
  content.toggleAttribute("data-more-below", below > SLACK);
}

/** @type {(side: string, direction: number) => unknown} */
const cue = (side, direction) => {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const content = /** @type {Element} */ (event.target).closest(".scroller")?.firstElementChild;
    content?.scrollBy({ top: direction * content.clientHeight * 0.8 });
  };
  return h(`button.cue.${side}`, { onclick, tabindex: -1, "aria-hidden": true }, icon("on"), `More ${side}`);
};

/** With a new `key` it starts from the top again. @type {(name: string, key: string, ...content: unknown[]) => unknown} */
export const scroller = (name, key, ...content) => {
  /** @param {Event} event */
  const onscroll = (event) => markCues(/** @type {Element} */ (event.target));
  return h(
    `div.scroller.${name}`,
    h("div.scrolled", { key, onscroll }, content),
    cue("above", -1),
    cue("below", 1),
  );
};

/** Call this after drawing. */
export function settleCues() {
  for (const content of document.querySelectorAll(".scrolled")) markCues(content);
}

addEventListener("resize", settleCues);
