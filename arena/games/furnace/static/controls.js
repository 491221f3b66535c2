// The moves of Furnace before the cards are revealed: talk, and the secret pick.

import { opener, sheet, sitOutButton } from "../../../seats/static/controls/sheets.js";
import { moveButton, plainMove } from "../../../seats/static/controls/widgets.js";
import { h } from "../../../viewer/static/dom.js";
import { spelled } from "../../../viewer/static/words.js";
import { icon } from "./icons.js";
import { PRIMER, tip } from "./lessons.js";
import { news } from "./news.js";
import { ACTIONS, actionFace, titlesOf } from "./parts.js";
import { execution } from "./steps.js";
import { tradeForm, tradesOnOffer } from "./trades.js";

function actionCards(turn, withText) {
  const { view, draft } = turn;
  const idle = !view.factories[view.seat].buildings.some(
    (id) => Object.keys(view.content.buildings[id].output).length,
  );
  const card = ([action, { hue, text }]) =>
    h(
      "button.action-card",
      {
        vars: { hue },
        "aria-pressed": draft.action === action,
        "data-leads-to": view.decision === "plan" ? "plan" : "announce",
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
  const said = turn.view.announcements[turn.view.seat];
  const buildings = action === "buy" ? wanted(turn) : [];
  const what = buildings.length ? `buy ${titlesOf(turn.view.content, buildings)}` : action;
  const isNew = action && !(said?.action === action && String(said.buildings) === String(buildings));
  const help = said
    ? "You have heard the others. Keep your word, or tap another plan."
    : "Say what you will do. It binds nobody: you pick for real afterwards.";
  return {
    form: [
      h("small.soft", action === "buy" && !said ? "Tap buildings in the row to claim them." : help),
      actionCards(turn, false),
    ],
    button: isNew
      ? moveButton(turn, { type: "announce", action, buildings }, "primary", `Announce: I will ${what}`)
      : !said && moveButton(turn, "announce", "primary", "Choose what to announce"),
  };
}

function talk(turn) {
  const offers = tradesOnOffer(turn);
  const canAnnounce = turn.entries("announce").length > 0;
  const { form, button } = canAnnounce && !offers.length ? announcement(turn) : { form: offers };
  const said = turn.view.announcements[turn.view.seat];
  return {
    form,
    buttons: [
      button,
      h(
        "div.pair",
        plainMove(
          turn,
          "pass",
          said && !button && !offers.length ? "primary" : "",
          said ? "Keep my word" : "Say nothing",
        ),
        canAnnounce && offers.length > 0 && opener(turn, "announce", ["announce"], "", "Announce"),
        turn.entries("propose_trade").length > 0 &&
          opener(turn, "trade", ["propose_trade"], "", "Offer a trade"),
        turn.view.talk < turn.view.options.talk_rounds &&
          !offers.length &&
          sitOutButton(turn, "you are offered a trade, yours is answered"),
      ),
    ],
  };
}

function plan(turn) {
  const { action } = turn.draft;
  return {
    form: actionCards(turn, true),
    buttons: moveButton(
      turn,
      action ? { type: "plan", action } : "plan",
      "primary",
      icon("lock"),
      action ? `Play ${spelled(action)} face down` : "Choose a card",
    ),
  };
}

const MOVES = { talk, plan, execute: execution };
const SHEETS = { trade: tradeForm, announce: announcement };

const planned = ({ view }) => view.plans[view.seat];

function title(turn) {
  const { decision, talk: number, options } = turn.view;
  if (decision !== "talk")
    return decision === "plan" ? "Pick your card in secret" : `Your turn to ${planned(turn)}`;
  if (number === 1) return "Talk: what is your plan?";
  return number === options.talk_rounds ? "Last word before you pick" : `Talk ${number}: answer the others`;
}

const pledges = ({ view }) =>
  view.pledge_menu.map(({ type, fields }) => ({
    words: h("b", "This round I will not buy…"),
    choices: fields.building.enum.map((building) => ({
      label: titlesOf(view.content, [building]),
      pledge: { type, building },
    })),
  }));

export const CONTROLS = {
  icon,
  box: {
    emblem: "works",
    cover: "#612b1e",
    pitch: "Build a factory with secret plans and cheap talk.",
    firstGame: { seats: 3, options: {} },
  },
  primer: PRIMER,
  draftKey: (view) => `round ${view.round}, ${view.plans ? "acting" : "planning"}`,
  title,
  moves: (turn) => (turn.opened ? sheet(turn, SHEETS[turn.opened](turn)) : MOVES[turn.view.decision](turn)),
  inSight: ({ view }) => [
    view.decision === "execute" && view.plans[view.seat] === "buy" ? ".market" : ".factories",
    ".factory.own",
  ],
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
  news,
  tip,
  pledges,
};
