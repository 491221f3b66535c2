// What a model was sent for one move and what came back, beside the move or filling the screen.

import { h } from "../dom.js";

/** @param {string} words */
const text = (words) => h("pre", { dir: "auto", tabindex: 0 }, words);

/** The request remembers what is unfolded, for paper. @param {Replay} match @param {SentRequest} request */
function drawRequest({ paragraphs }, request) {
  /** @param {string} title @param {unknown} content */
  const fold = (title, content) => {
    const ontoggle = (/** @type {{ target: HTMLDetailsElement }} */ { target }) => {
      request.unfolded = { ...request.unfolded, [title]: target.open };
    };
    const open = request.unfolded?.[title] ?? title === "Reasoning";
    return h("details", { open, ontoggle }, h("summary", title), content);
  };
  const prompt = request.prompt?.map(([role, parts]) => [
    h("small.soft", role),
    text(parts.map((part) => paragraphs[part]).join("\n\n")),
  ]);
  return [
    h("small.soft", request.facts),
    request.problem && h("p", h("b.danger", `${request.problem.title}: `), h("bdi", request.problem.text)),
    prompt ? fold("Prompt", prompt) : h("small.soft", "The prompt is not included."),
    request.reasoning && fold("Reasoning", text(request.reasoning)),
    request.reply !== null && fold("Reply", text(request.reply)),
  ];
}

/** Every request for one answer. @param {ReplayViewer} viewer @param {SentRequest[]} requests */
export function drawRequests(viewer, requests) {
  const total = requests.length > 1 && viewer.match.costs[`${requests[0].step}.${requests[0].seat}`];
  return [
    total && h("small", h("b", `${requests.length} requests, in all ${total}`)),
    requests.map((request) =>
      h(
        "div.model-call",
        drawRequest(viewer.match, request),
        h("button.enlarge", { onclick: () => viewer.enlarge(request) }, "Full screen"),
      ),
    ),
  ];
}

/** @param {ReplayViewer} viewer @param {SentRequest} request */
export function drawEnlarged(viewer, request) {
  const title = h("h2.grow", `Step ${request.step}: `, h("bdi", viewer.match.names[request.seat]));
  return h(
    "dialog.enlarged",
    { "aria-label": "A request in full", onclose: () => viewer.enlarge(null) },
    h("form.row", { method: "dialog" }, title, h("button", "Close")),
    h("div.stack", drawRequest(viewer.match, request)),
  );
}
