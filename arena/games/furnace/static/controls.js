// The moves of Furnace before the cards are revealed: talk, trades between seats, and the secret pick.

import { h } from "../../../viewer/static/dom.js";
import { tradeTerms } from "./drawing.js";
import { ACTIONS, actionFace, good, titlesOf } from "./parts.js";
import { icon } from "./icons.js";
import { spelled } from "../../../viewer/static/words.js";
import { option, select } from "../../../seats/static/frame.js";
import { execution } from "./steps.js";
import { drawer, moveButton, plainMove, stepper } from "../../../seats/static/controls/widgets.js";

const TRADED = ["iron", "coal", "dollars"];
const PRIMER = [
  [
    "star",
    "Score the most points.",
    "Buildings and score tokens count in full. So does each $5, each 2 iron and each 2 coal.",
  ],
  [
    "lock",
    "Pick one card a round, in secret.",
    "Extract digs iron and coal, Trade sells or buys them, Produce runs your buildings, and Buy takes buildings from the row.",
  ],
  [
    "works",
    "Then all cards are revealed.",
    "Seats act in order, one step for each worker. An earlier seat may take the building that you wanted.",
  ],
  [
    "talk",
    "Talk is cheap.",
    "Before picking you can announce a plan. It binds nobody, but everyone sees whether you kept your word.",
  ],
  [
    "bulb",
    "You need not know more.",
    "Each step shows its result before you confirm it, and Hint shows what a bot would do.",
  ],
];

function actionCards(turn, withText) {
  const { view, draft } = turn;
  const idle = !view.factories[view.seat].buildings.some(
    (id) => Object.keys(view.content.buildings[id].output).length,
  );
  const card = ([action, { text }]) =>
    h(
      "button.action-card",
      {
        class: `does-${action}`,
        "aria-pressed": draft.action === action,
        onclick: () => turn.edit({ action }),
      },
      actionFace(action),
      withText && h("small", action === "produce" && idle ? "You have no building to run yet" : text),
      draft.action === action && h("span.ticked", icon("check")),
    );
  return h("div.action-cards", { class: !withText && "small" }, Object.entries(ACTIONS).map(card));
}

const wanted = ({ draft, view }) => (draft.buildings ?? []).filter((id) => view.row.includes(id));

function announcement(turn) {
  const { action } = turn.draft;
  const buildings = action === "buy" ? wanted(turn) : [];
  const what = buildings.length ? `buy ${titlesOf(turn.view.content, buildings)}` : action;
  return h(
    "div.group.stack",
    h("p", h("b", "Announce a plan. "), h("span.soft", "It binds nobody, and you pick for real afterwards.")),
    actionCards(turn, false),
    action === "buy" && h("small.soft", "Pick buildings in the row to claim them."),
    moveButton(
      turn,
      action ? { type: "announce", action, buildings } : null,
      "primary",
      action ? `Announce: I will ${what}` : "Choose what to announce",
    ),
  );
}

function tradeForm(turn, { fields }) {
  const { draft, view, names } = turn;
  const seat = draft.partner ?? fields.seat.enum[0];
  const most = (side, name) => fields[side].anyOf[0].properties[name].maximum;
  const amounts = (side) =>
    Object.fromEntries(TRADED.map((name) => [name, Math.min(draft[side]?.[name] ?? 0, most(side, name))]));
  const move = { type: "propose_trade", seat, give: amounts("give"), take: amounts("take") };
  const cell = (side, name) =>
    stepper(`${spelled(name)} you ${side}`, move[side][name], 0, most(side, name), (amount) =>
      turn.edit({ [side]: { ...move[side], [name]: amount } }),
    );
  const ready = [move.give, move.take].every((side) => Object.values(side).some(Boolean));
  return [
    select(
      seat,
      (other) => turn.edit({ partner: Number(other) }),
      fields.seat.enum.map((other) => option(other, `With ${names[other]}`)),
      { "aria-label": "Trade with" },
    ),
    h(
      "div.swap",
      h("small.soft", "You have"),
      h("b", "You give"),
      h("b", "You get"),
      TRADED.map((name) => [
        h("span", good(name, view.factories[view.seat].stock[name])),
        cell("give", name),
        cell("take", name),
      ]),
    ),
    moveButton(
      turn,
      ready ? move : null,
      "primary",
      ready ? "Propose this trade" : "Put something on each side",
    ),
  ];
}

function tradeOnOffer(turn, number) {
  const answer = (type) => ({ type, proposal: number });
  return h(
    "div.group.stack",
    tradeTerms(
      turn.view.proposals.find((each) => each.proposal === number),
      turn.names,
    ),
    h(
      "div.pair",
      moveButton(turn, answer("accept"), "primary", icon("check"), "Accept the trade"),
      moveButton(turn, answer("reject"), "", "Reject"),
    ),
  );
}

function talk(turn) {
  const [propose] = turn.entries("propose_trade");
  return [
    turn.entries("accept")[0]?.fields.proposal.enum.map((number) => tradeOnOffer(turn, number)),
    turn.entries("announce").length > 0 && !(propose && turn.draft.trading) && announcement(turn),
    propose && drawer(turn, "trading", "Propose a trade instead", false, tradeForm(turn, propose)),
    plainMove(turn, "pass", "", turn.view.announcements[turn.view.seat] ? "Pass: my word stands" : "Pass"),
  ];
}

function plan(turn) {
  const { action } = turn.draft;
  return [
    actionCards(turn, true),
    moveButton(
      turn,
      action ? { type: "plan", action } : null,
      "primary",
      icon("lock"),
      action ? `Play ${spelled(action)} face down` : "Choose a card",
    ),
  ];
}

const planned = ({ view }) => view.plans[view.seat];

export const CONTROLS = {
  icon,
  box: { emblem: "works", cover: "#612b1e", pitch: "Build a factory with secret plans and cheap talk." },
  primer: PRIMER,
  draftKey: (view) => `round ${view.round}, ${view.plans ? "acting" : "planning"}`,
  title: (turn) =>
    ({
      talk: `Table talk ${turn.view.talk} of ${turn.view.options.talk_rounds}`,
      plan: "Pick your card in secret",
    })[turn.view.decision] ?? `Your turn to ${planned(turn)}`,
  moves: (turn) => ({ talk, plan, execute: execution })[turn.view.decision](turn),
  onTable(turn) {
    const { decision } = turn.view;
    const shopping =
      decision === "execute" ? planned(turn) === "buy" : decision === "talk" && turn.draft.action === "buy";
    if (!shopping) return {};
    const chosen = wanted(turn);
    const onCard = (id, picked) => () =>
      turn.edit({ buildings: picked ? chosen.toSpliced(chosen.lastIndexOf(id), 1) : [...chosen, id] });
    return { chosen, onCard };
  },
};
