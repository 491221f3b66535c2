// A study in the lobby: its link, how far it is, and whether it admits newcomers.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { capital } from "../../../viewer/static/words.js";
import { localOnly } from "./links.js";

const COLUMNS = {
  playing: "Playing",
  at_survey: "Survey",
  cut_short: "Cut short",
  abandoned: "Left",
  completed: "Done",
};
/** @type {Record<string, string>} */
const CLOSED = {
  full: "Every place is taken, unless someone leaves. For more, raise the limit and start the server again.",
  budget: "The budget may not cover another game. To admit more, raise it and start the server again.",
  host: "You have stopped admissions. Those who have begun can go on.",
  failure: "A game was cut short, so admissions have stopped.",
};

/** @param {string} label @param {string} figures @param {number} value @param {number} max */
function meter(label, figures, value, max) {
  return h("label.meter", h("span", label), h("b", figures), h("progress", { value, max }));
}

/** @type {(tag: string, cells: unknown[]) => unknown} */
const row = (tag, cells) => h("tr", ...cells.map((cell) => h(tag, cell)));

/** @param {any} lobby @param {any} study */
export function studyCard(lobby, study) {
  /** @type {Record<string, any>[]} */
  const conditions = study.conditions;
  const done = conditions.reduce((sum, each) => sum + each.completed, 0);
  const admit = (/** @type {boolean} */ admitting) => () =>
    lobby.act("study", "POST", "study", { admitting });
  const withId = h("code", `?${study.id_parameter}=…`);
  return h(
    "section.panel.stack.study-card",
    h(
      "header.row",
      h("h2.grow", study.title),
      study.closed
        ? h("span.tag", icon("pause"), "Not admitting")
        : h("span.tag.good", icon("play"), "Admitting"),
    ),
    study.closed &&
      h(
        "p.notice",
        { class: study.failure && "bad" },
        CLOSED[study.closed],
        study.failure && ` ${capital(study.failure)}.`,
      ),
    lobby.problems.study && h("p.notice.bad", { role: "alert" }, lobby.problems.study),
    h(
      "div.row.invitation",
      !study.require_id && lobby.links.qrCode(study.url),
      h(
        "div.stack",
        h("b", "The study’s link"),
        h("small.soft", study.require_id ? "Each participant needs " : "To pass an id, add ", withId),
        h("div.row", lobby.links.buttons(study.url, "the study")),
        localOnly(study.url),
      ),
    ),
    meter("Completed", `${done} of ${study.participants}`, done, study.participants),
    study.budget !== null &&
      meter("Model spend", `${study.spent} of $${study.budget}`, study.charged, study.budget),
    h(
      "table",
      row("th", ["Condition", ...Object.values(COLUMNS)]),
      conditions.map((each) =>
        row("td", [each.name || "Everyone", ...Object.keys(COLUMNS).map((key) => each[key])]),
      ),
    ),
    !study.closed && h("button", { onclick: admit(false) }, "Stop admitting"),
    ["host", "failure"].includes(study.closed) &&
      h("button.primary", { onclick: admit(true) }, "Admit again"),
  );
}
