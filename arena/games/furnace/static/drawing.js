// A table of Furnace: the round, the row of buildings, trades, and each seat's factory.

import { h } from "../../../viewer/static/dom.js";
import { explainOnTap } from "../../../viewer/static/explain.js";
import { icon } from "./icons.js";
import { eachSeat, lastSpeech, seatColour, seatLabel, seatTitle, thinking } from "../../../viewer/static/pieces.js";
import { recordTag } from "../../../viewer/static/pledge_record.js";
import { count, range } from "../../../viewer/static/words.js";
import { ACTIONS, actionFace, building, goods, stockOf, titlesOf } from "./parts.js";

const COLUMNS = 4;
const PHASES = { talk: "Talk", plan: "Plan in secret", execute: "Reveal and act" };

function market(scene) {
  const { view, onCard, chosen = [] } = scene;
  const { rounds, talk_rounds: talks } = view.options;
  const phase = ([kind, title]) =>
    h(
      "li",
      { "aria-current": kind === view.decision ? "step" : null },
      title,
      kind === "talk" && view.talk > 0 && ` ${view.talk}/${talks}`,
    );
  const forSale = (id, place) => {
    const copy = view.row.slice(0, place).filter((other) => other === id).length;
    const picked = chosen.filter((other) => other === id).length > copy;
    return building(scene, id, {
      key: `${id} ${copy}`,
      onclick: onCard?.(id, picked),
      chosen: picked,
    });
  };
  return h(
    "section.market",
    { "aria-label": "The row of buildings" },
    h(
      "header.row",
      h("h2", view.decision === null ? "Game over" : ["Round ", view.round, h("small", ` of ${rounds}`)]),
      h(
        "ol.phases",
        Object.entries(PHASES)
          .filter(([kind]) => talks || kind !== "talk")
          .map(phase),
      ),
      h("small.decks", icon("cards"), ` Era I: ${view.decks[0]} · Era II: ${view.decks[1]}`),
    ),
    h("div.for-sale", view.row.length ? view.row.map(forSale) : h("p", "Every building is sold.")),
  );
}

function tradeTerms({ seat, partner, give, take }, names) {
  const side = (who, what) => h("span.row.side", seatLabel(who, names[who]), " gives ", goods(what));
  return h("span.row.terms", side(seat, give), icon("swap"), side(partner, take));
}

const inkOf = (action) => ({ hue: ACTIONS[action].hue });

function planCard({ view, waiting, sealed }, seat) {
  const action = view.plans?.[seat];
  if (action) return h("div.row.plan.revealed", { key: "up", vars: inkOf(action) }, actionFace(action));
  if (seat === view.seat && sealed?.type === "plan") {
    return h("div.row.plan", { vars: inkOf(sealed.action) }, actionFace(sealed.action), h("small", "secret"));
  }
  const down = view.decision === "plan" && waiting && !waiting.includes(seat);
  return down
    ? h("div.row.plan.down", { key: "down" }, icon("lock"), h("b", "Chosen"))
    : h("div.row.plan.empty", h("small", "No card yet"));
}

/** The card decides whether an announcement was kept, but each building that it named is settled later. */
function outcomeOf({ view, events }, seat) {
  const said = view.announcements[seat];
  if (said.outcome !== "kept" || !said.buildings.length) return said.outcome;
  const thisRound = events.slice(events.findLastIndex((event) => event.type === "round_started"));
  const outcomes = thisRound
    .filter((event) => event.type === "building_settled" && event.seat === seat)
    .map((event) => event.outcome);
  return ["broken", "blocked", "void", "kept"].find((outcome) => outcomes.includes(outcome));
}

function word(scene, seat) {
  const said = scene.view.announcements[seat];
  if (!said) return null;
  const outcome = outcomeOf(scene, seat);
  const [tone, mark] = { kept: ["good", "check"], broken: ["bad", "cross"] }[outcome] ?? [null, "talk"];
  const what = `${said.action} ${titlesOf(scene.view.content, said.buildings)}`.trim();
  const verdict = outcome === "blocked" ? "too late" : outcome;
  return h(
    "span.tag.word",
    { class: tone },
    icon(mark),
    verdict ? `Said ${what}: ${verdict}` : `Says ${what}`,
  );
}

function factory(scene, seat) {
  const { view } = scene;
  const { stock, buildings, score, parts } = view.factories[seat];
  const sources = Object.entries(parts)
    .map(([name, points]) => `${name} ${points}`)
    .join(", ");
  const column = (place) =>
    buildings[place]
      ? building(scene, buildings[place], { key: `built ${place}`, owned: true })
      : h("div.empty-column.centred", { role: "img", "aria-label": "An empty column" }, icon("works"));
  return h(
    "section.seat.slim.factory",
    {
      class: [view.decision === "execute" && view.asked[0] === seat && "leads", seat === view.seat && "own"],
      vars: seatColour(seat),
      "aria-label": scene.names[seat],
    },
    h(
      "header",
      seatTitle(scene, seat),
      word(scene, seat),
      recordTag(scene, seat, (pledge) => `will not buy ${titlesOf(view.content, [pledge.building])}`),
      thinking(scene, seat),
      h(
        "span.total",
        { title: `Points from ${sources}` },
        h("b.score", { key: score }, score),
        h("small.soft", "points"),
      ),
    ),
    h("div.yard", stockOf(stock), planCard(scene, seat)),
    h("div.columns", range(COLUMNS).map(column)),
    lastSpeech(scene, seat),
  );
}

export const DRAWING = {
  draw(scene) {
    const { view, names } = scene;
    const trade = (each) =>
      h("li.row", { key: each.proposal }, h("small", `Trade ${each.proposal}`), tradeTerms(each, names));
    return h(
      "div.stage.furnace",
      { onclick: explainOnTap },
      market(scene),
      view.proposals.length > 0 &&
        h("ul.row.trades", { "aria-label": "Trades on offer" }, view.proposals.map(trade)),
      h("div.factories", eachSeat(scene, factory)),
    );
  },
  scoreInWords: (score) => count(score, "point"),
  chapterOf: (event) => (event.type === "round_started" ? `Round ${event.round}` : null),
};
