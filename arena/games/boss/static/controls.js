// The moves of I'm the Boss!.

import { spaceOnOffer } from "./board.js";
import {
  attackInWords,
  cardChip,
  millions,
  needTokens,
  token,
} from "./parts.js";
import { h } from "../../../viewer/static/dom.js";
import { icon } from "./icons.js";
import { capital, count, listed, sum, tally } from "../../../viewer/static/words.js";
import { offerForm, proposalBuilder } from "./bargaining.js";
import { drawer, explained, moveButton, plainMove, stepper } from "../../../seats/static/controls/widgets.js";

const PRIMER = [
  [
    "star",
    "Get the richest.",
    "Each space of the board is a deal worth millions. It needs certain investors, A to F.",
  ],
  [
    "hat",
    "Open a deal and you are its boss.",
    "You rarely hold every investor, so you pay the others for theirs and keep the rest. A clan card stands in for its investor.",
  ],
  [
    "talk",
    "Everything is for sale.",
    "When someone else is the boss, name your price, undercut your friends, whisper and bluff.",
  ],
  [
    "suitcase",
    "Play dirty.",
    "Travel sends an investor away, three Recruits steal a board, and Boss steals the whole deal. Stop cancels any of those.",
  ],
  [
    "bulb",
    "You need not know more.",
    "You are only offered legal moves, and Hint shows what a bot would do.",
  ],
];

const TITLES = {
  turn: "Your turn",
  landed: "Open this deal, or draw?",
  hand_limit: "Too many cards",
  boss: "You’re the boss",
  last_call: "Last call: wreck the deal?",
  reaction: "Stop it?",
};

function openDeal(turn) {
  const { view } = turn;
  const { needs, pot } = spaceOnOffer(view);
  const clans = view.hand.filter((name) => name.startsWith("clan_")).map((name) => name.at(-1));
  const own = [...new Set([...view.boards[view.seat], ...clans])]
    .filter((each) => needs.includes(each))
    .sort();
  const text = `It needs ${needs}. You have ${listed(own) || "none of them"}.`;
  return plainMove(
    turn,
    "open_deal",
    "big primary",
    icon("hat"),
    explained(`Open the deal for ${millions(pot)}`, text),
  );
}

function attackList({ view, entries }) {
  const holder = (investor) => view.boards.findIndex((held) => held.includes(investor));
  const travels = entries("play_travel").map(({ type, fields }) => {
    const [investor, seat, target] = [fields.investor, fields.seat, fields.target].map(
      (allowed) => allowed.enum[0],
    );
    return { move: { type, investor, seat, target }, card: "travel", victim: seat, investor, target };
  });
  const recruits = entries("play_recruit").flatMap(({ type, fields }) =>
    fields.investor.enum.map((investor) => ({
      move: { type, investor },
      card: "recruit",
      victim: holder(investor) < 0 ? null : holder(investor),
      investor,
    })),
  );
  const takeovers = entries("play_boss").map(({ type }) => ({
    move: { type },
    card: "boss",
    victim: view.deal.boss,
  }));
  return [
    ...takeovers,
    ...travels.sort((one, other) => (one.victim === view.seat) - (other.victim === view.seat)),
    ...recruits,
  ];
}

const playedWith = (name, { card, investor }) => [card, `${card}_${investor}`, `${card}_wild`].includes(name);

function attacks(turn, openAtFirst) {
  const all = attackList(turn);
  const picked = all.filter((attack) => playedWith(turn.draft.card, attack));
  const names = turn.names.with(turn.view.seat, "your own");
  const button = (attack) =>
    moveButton(
      turn,
      attack.move,
      "attack",
      icon({ boss: "hat", recruit: "recruit", travel: "suitcase" }[attack.card]),
      h("span.grow", capital(attackInWords(attack, names).replace("your own’s", "your own"))),
      attack.investor && token(attack.investor),
    );
  if (picked.length) {
    return h(
      "div.group.stack",
      picked.map(button),
      h("button.quiet", { onclick: () => turn.edit({ card: null }) }, "Put the card back"),
    );
  }
  return (
    all.length > 0 &&
    drawer(
      turn,
      `attacks ${turn.view.decision}`,
      `Play a card (${count(all.length, "way")})`,
      openAtFirst,
      all.map(button),
    )
  );
}

function discardForm(turn) {
  const excess = turn.entries("discard")[0].fields.cards.maxItems;
  const chosen = turn.draft.discards ?? {};
  const left = excess - sum(Object.values(chosen));
  const cards = Object.entries(chosen).flatMap(([name, copies]) => Array(copies).fill(name));
  const row = ([name, held]) => {
    const now = chosen[name] ?? 0;
    const set = (copies) => turn.edit({ discards: { ...chosen, [name]: copies } });
    return h(
      "div.row",
      h("span.grow", cardChip(name, held)),
      stepper(`Discard ${name}`, now, 0, Math.min(held, now + left), set),
    );
  };
  return [
    [...tally(turn.view.hand.toSorted())].map(row),
    moveButton(
      turn,
      left ? null : { type: "discard", cards },
      "primary",
      left ? `Choose ${left} more to discard` : `Discard ${count(excess, "card")}`,
    ),
  ];
}

function answerToProposal(turn) {
  const { proposal } = turn.view.deal;
  if (!turn.entries("accept").length) return null;
  const { amount, investors } = proposal.partners.find((partner) => partner.seat === turn.view.seat);
  const answer = (type) => ({ type, proposal: proposal.number });
  const agreed = proposal.accepted.includes(turn.view.seat);
  return h(
    "div.pair",
    moveButton(
      turn,
      answer("accept"),
      "big primary",
      icon("check"),
      explained(
        `${agreed ? "Stay in for" : "Accept"} ${millions(amount)}`,
        `for ${listed(investors) || "keeping the peace"}`,
      ),
    ),
    moveButton(turn, answer("reject"), "big", icon("cross"), "Reject"),
  );
}

function atTable(turn) {
  const isPartner = turn.entries("accept").length > 0;
  const standing = turn.view.deal.offers.some((offer) => offer.seat === turn.view.seat);
  return [
    answerToProposal(turn),
    isPartner ? drawer(turn, "countering", "Name another price", false, offerForm(turn)) : offerForm(turn),
    attacks(turn, false),
    plainMove(turn, "pass", "", standing ? "Pass: my offer stands" : "Pass"),
  ];
}

function leading(turn) {
  const { rounds_left: rounds, proposal } = turn.view.deal;
  const canClose = turn.entries("close").length > 0;
  const builder = turn.entries("propose").length
    ? proposalBuilder(turn)
    : h(
        "p.notice",
        rounds
          ? "The investors on the table cannot make this deal. Hear the table again: someone may lay a clan card."
          : "No round is left, and the standing offers cannot make this deal.",
      );
  return [
    canClose &&
      plainMove(
        turn,
        "close",
        "big primary",
        icon("check"),
        explained("Close the deal", `All agree. You keep ${millions(proposal.keeps)}.`),
      ),
    canClose ? drawer(turn, "revising", "Propose something else", false, builder) : builder,
    attacks(turn, false),
    h(
      "div.pair",
      plainMove(turn, "invite", "", `Hear the table (${rounds} left)`),
      plainMove(turn, "abandon", "danger", "Abandon"),
    ),
  ];
}

/** For a phone, where the panel covers the middle of the board. */
function dealInBrief({ pot, needs }, glossary) {
  return h(
    "p.row.narrow-only",
    h("b", `Pot ${millions(pot)}`),
    h("span.soft", "needs"),
    needTokens(glossary.needs[needs]),
  );
}

const MOVES = {
  turn: (turn) => [
    openDeal(turn),
    plainMove(
      turn,
      "roll",
      "big",
      icon("arrow"),
      explained("Roll the die", "Move the hat, then open that deal or draw 3 cards."),
    ),
  ],
  landed: (turn) => [
    openDeal(turn),
    plainMove(turn, "draw", "big", icon("cards"), explained("Draw 3 cards", "That ends your turn.")),
  ],
  hand_limit: (turn) => [attacks(turn, false), discardForm(turn)],
  table: atTable,
  boss: leading,
  last_call: (turn) => [plainMove(turn, "pass", "big primary", "Let it close"), attacks(turn, true)],
  reaction: (turn) => [
    h("p", `${turn.names[turn.view.attack.seat]} tries to ${attackInWords(turn.view.attack, turn.names)}.`),
    plainMove(turn, "play_stop", "stop", icon("stop"), "Stop!"),
    plainMove(turn, "pass", "", "Let it happen"),
  ],
};

export const CONTROLS = {
  icon,
  box: { emblem: "hat", cover: "#14513d", pitch: "Split millions, undercut your friends, and steal the deal." },
  primer: PRIMER,
  draftKey: (view) => `turn ${view.turn}, boss ${view.deal?.boss}`,
  title: ({ view, names }) => TITLES[view.decision] ?? `Bargain with ${names[view.deal.boss]}`,
  windowTitle: ({ view }) => (view.attack ? "Will anyone stop it?" : "Going once, going twice…"),
  moves: (turn) => [turn.view.deal && dealInBrief(turn.view.deal, turn.glossary), MOVES[turn.view.decision](turn)],
  onTable: (turn) => ({
    onCard: (name) =>
      attackList(turn).some((attack) => playedWith(name, attack))
        ? () => turn.edit({ card: turn.draft.card === name ? null : name })
        : null,
  }),
};
