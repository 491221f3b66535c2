// Carrying out a revealed card in Furnace, step by step. What each step leads to comes from the server.

import { h } from "../../../viewer/static/dom.js";
import { goods, productionLine, stockOf } from "./parts.js";
import { icon } from "./icons.js";
import { range, spelled } from "../../../viewer/static/words.js";
import { moveButton, stepper } from "../../../seats/static/controls/widgets.js";

const REFUSALS = {
  cannot_pay: "You cannot pay",
  too_many_workers: "No worker is left",
  factory_full: "Your factory is full",
  not_in_row: "No other is for sale",
};
const whyNot = (outcome) => outcome?.refusal && (REFUSALS[outcome.code] ?? "That is not possible");

function extraction(turn) {
  const workers = turn.view.options.max_workers;
  const { iron = Math.ceil(workers / 2), coal = Math.floor(workers / 2) } = turn.draft;
  const mine = (name, value, change) =>
    h(
      "div.row",
      h("b.grow", icon(name), ` Workers on ${name}`),
      stepper(`Workers on ${name}`, value, 0, workers, (number) => turn.edit(change(number))),
    );
  return {
    move: { type: "extract", iron, coal },
    used: iron + coal,
    form: [
      mine("iron", iron, (number) => ({ iron: number, coal: workers - number })),
      mine("coal", coal, (number) => ({ iron: workers - number, coal: number })),
    ],
  };
}

/** A move that is a list. Each choice is `[name, title, picture]`, and is offered while it would be legal. */
function sequence(turn, type, field, choices, nothing) {
  const steps = turn.draft[field] ?? [];
  const titles = new Map(choices);
  const add = ([name, title, picture]) => {
    const longer = [...steps, name];
    const outcome = turn.preview({ type, [field]: longer });
    const refusal = whyNot(outcome);
    // Not `disabled`, which would take the focus from someone who is adding steps by keyboard.
    const onclick = () => !refusal && turn.edit({ [field]: longer });
    return h(
      "button.add-step",
      { key: name, "aria-disabled": Boolean(refusal), "aria-busy": !outcome, onclick },
      h("span.grow", title),
      picture,
      refusal && h("small", refusal),
    );
  };
  const taken = (name, index) =>
    h(
      "button.taken",
      {
        "aria-label": `Undo ${titles.get(name)}`,
        onclick: () => turn.edit({ [field]: steps.toSpliced(index, 1) }),
      },
      titles.get(name),
      icon("cross"),
    );
  return {
    move: { type, [field]: steps },
    used: steps.length,
    form: [
      choices.length ? h("div.steps", choices.map(add)) : h("p.soft", nothing),
      steps.length > 0 && h("div.row", steps.map(taken)),
    ],
  };
}

function trading(turn, { rates }) {
  const choices = Object.entries(rates).map(([name, dollars]) => {
    const [verb, good] = name.split("_");
    const [input, output] = verb === "sell" ? [{ [good]: 1 }, { dollars }] : [{ dollars }, { [good]: 1 }];
    return [name, spelled(name), productionLine({ input, output })];
  });
  return sequence(turn, "trade", "steps", choices, "");
}

function producing(turn, { buildings }) {
  const entries = turn.view.content.buildings;
  const producers = [...new Set(buildings)].filter((id) => Object.keys(entries[id].output).length);
  const choices = producers.map((id) => [id, entries[id].name, productionLine(entries[id])]);
  return sequence(turn, "produce", "steps", choices, "You have no building to run.");
}

function buying(turn) {
  const entries = turn.view.content.buildings;
  const choice = (id) => [id, entries[id].name, h("span.row.line", goods(entries[id].cost))];
  return sequence(turn, "buy", "buildings", [...new Set(turn.view.row)].map(choice), "The row is empty.");
}

const CARDS = { extract: extraction, trade: trading, produce: producing, buy: buying };

export function execution(turn) {
  const { view } = turn;
  const [own, action, workers] = [view.factories[view.seat], view.plans[view.seat], view.options.max_workers];
  const { move, used, form } = CARDS[action](turn, own);
  const [preview, refusal] = [turn.preview(move)?.preview, whyNot(turn.preview(move))];
  const crew = range(workers).map((worker) => h("span", { class: worker < used && "busy" }, icon("person")));
  const crewAndForm = [
    h(
      "div.row",
      h("span.crew", { "aria-hidden": true }, crew),
      h("small.soft", `${used} of ${workers} workers`),
    ),
    form,
  ];
  const buttons = [
    refusal
      ? h("p.notice.bad", { role: "status" }, `${refusal}. Take a step back.`)
      : h(
          "div.group.row.outcome",
          { role: "status", "aria-label": "After this move", "aria-busy": !preview },
          stockOf((preview ?? own).stock, preview?.change),
          h(
            "span.after",
            h("span", own.score, " ", icon("arrow"), " ", h("b", preview?.score ?? "…")),
            h("small.soft", "points"),
          ),
        ),
    moveButton(
      turn,
      refusal ? move.type : move,
      used ? "primary" : "",
      used ? `Confirm: ${action}` : "Do nothing this round",
    ),
  ];
  return { form: crewAndForm, buttons };
}
