// A finger cannot hover, so a tap on anything with a `title` shows that title.

const SECONDS_SHOWN = 6;
const MARGIN = 8;

/** A click handler for a part of the page. @param {MouseEvent} event */
export function explainOnTap(event) {
  const tapped = /** @type {Element} */ (event.target);
  const piece = tapped.closest("[title]");
  if (!piece || tapped.closest("button, a, label")) return;
  const note = Object.assign(document.createElement("p"), { className: "explanation", popover: "auto" });
  note.textContent = piece.getAttribute("title");
  note.ontoggle = (toggle) => toggle.newState === "closed" && note.remove();
  setTimeout(() => note.remove(), SECONDS_SHOWN * 1000);
  // Outside what `render` looks after, which would take it away at the next update.
  const root = piece.getRootNode();
  (root instanceof ShadowRoot ? root : document.body).append(note);
  note.showPopover();
  const { left, top, bottom, width } = piece.getBoundingClientRect();
  const centred = left + (width - note.offsetWidth) / 2;
  const above = top - note.offsetHeight - MARGIN;
  note.style.left = `${Math.max(MARGIN, Math.min(centred, innerWidth - note.offsetWidth - MARGIN))}px`;
  note.style.top = `${above > 0 ? above : bottom + MARGIN}px`;
}
