"use strict";

// A click on a name in a legend brings its line forward.
for (const legend of document.querySelectorAll(".legend")) {
  legend.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    const chosen = button.ariaPressed === "true" ? null : button.dataset.series;
    for (const each of legend.parentElement.querySelectorAll("[data-series]")) {
      each.classList.toggle("faded", chosen !== null && each.dataset.series !== chosen);
      if (each.matches("button")) each.ariaPressed = String(each.dataset.series === chosen);
    }
  });
}

// The address says which replay is open, at which step and as which seat, so it can be shared.
const stage = document.getElementById("stage");
let viewer = null;
let opening = 0;

function remember(fields) {
  history.replaceState(null, "", fields ? `#${new URLSearchParams(fields)}` : location.href.split("#")[0]);
}

// A place in the list would mean another match once the report is built again, so `1` serves only a lone match.
function linkTo(match) {
  const links = [...document.querySelectorAll("[data-match]")];
  const link = links.find((each) => each.dataset.match === match || (links.length === 1 && match === "1"));
  const notice = document.getElementById("no-replay");
  notice.hidden = match === null || Boolean(link);
  if (!notice.hidden) notice.scrollIntoView({ block: "center" });
  return link;
}

async function followAddress() {
  const turn = ++opening;
  const asked = new URLSearchParams(location.hash.slice(1));
  const link = linkTo(asked.get("replay"));
  viewer?.destroy();
  viewer = null;
  if (!link) return stage.close();
  const { match: replay, packed } = link.dataset;
  const place = document.createElement("div");
  document.getElementById("viewer").replaceChildren(place);
  document.getElementById("stage-name").textContent = link.textContent;
  if (!stage.open) stage.showModal();
  const mounted = await ArenaViewer.mount(place, document.getElementById(packed).textContent, {
    step: asked.get("step") ?? 0,
    seat: asked.get("seat") ?? "all",
    move: asked.get("move"),
    onChange: (at) => turn === opening && remember({ replay, ...at }),
    linkTo: (at) => new URL(`#${new URLSearchParams({ replay, ...at })}`, location.href).href,
  });
  if (turn !== opening) return mounted.destroy();
  viewer = mounted;
  place.shadowRoot.querySelector("[tabindex]")?.focus({ preventScroll: true }); // for the arrow keys
}

if (stage) {
  stage.addEventListener("close", () => {
    if (stage.open || !location.hash.startsWith("#replay=")) return;
    remember(null);
    followAddress();
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}
