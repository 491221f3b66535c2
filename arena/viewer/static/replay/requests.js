// What a model was sent for one move and what came back, beside the move or filling the screen.

import { h } from "../dom.js";

/** @param {string} words */
const text = (words) => h("pre", { dir: "auto", tabindex: 0 }, words);

/** The request remembers what is unfolded, for paper. @param {SentRequest} request @param {string} title @param {unknown} content */
function fold(request, title, content) {
  const ontoggle = (/** @type {{ target: HTMLDetailsElement }} */ { target }) => {
    request.unfolded = { ...request.unfolded, [title]: target.open };
  };
  const open = request.unfolded?.[title] ?? title === "Reasoning";
  return h("details", { open, ontoggle }, h("summary", title), content);
}

/** @param {Replay} match @param {SentRequest} request */
function prompt({ paragraphs }, request) {
  return request.prompt?.map(([role, parts]) => [
    h("small.soft", role),
    text(parts.map((part) => paragraphs[part]).join("\n\n")),
  ]);
}

/** Every request for one answer. @param {ReplayViewer} viewer @param {SentRequest[]} requests */
export function drawRequests(viewer, requests) {
  const several = requests.length > 1;
  const total = several && viewer.match.costs[`${requests[0].step}.${requests[0].seat}`];
  return [
    total && h("small.all-requests", `${requests.length} requests, in all ${total}`),
    requests.map((request, index) =>
      h(
        "div.model-call",
        h("small.soft", several && `Request ${index + 1}: `, request.facts),
        request.problem && h("p", h("b.fell", `${request.problem.title}: `), h("bdi", request.problem.text)),
        request.reasoning && fold(request, "Reasoning", text(request.reasoning)),
        request.reply !== null && fold(request, "Reply", text(request.reply)),
        request.prompt
          ? fold(request, "Prompt", prompt(viewer.match, request))
          : h("small.soft", "The prompt is not included."),
        h("button.enlarge", { onclick: () => viewer.enlarge(request) }, "Full screen"),
      ),
    ),
  ];
}

/** @param {ReplayViewer} viewer */
export function drawEnlarged(viewer) {
  const { match, enlarged: request } = viewer;
  return (
    request &&
    h(
      "dialog.enlarged",
      { "aria-label": "A request in full", onclose: () => viewer.enlarge(null) },
      h(
        "form",
        { method: "dialog" },
        h("h2.grow", `Step ${request.step}: `, h("bdi", match.names[request.seat])),
        h("button", "Close"),
      ),
      h(
        "div.stack",
        h("small.soft", request.facts),
        prompt(match, request),
        request.reasoning && [h("h3", "Reasoning"), text(request.reasoning)],
        request.reply !== null && [h("h3", "Reply"), text(request.reply)],
        request.problem && [h("h3.fell", request.problem.title), text(request.problem.text)],
      ),
    )
  );
}
