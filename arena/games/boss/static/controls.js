// The moves of I'm the Boss!.

import { opener, sheet, sitOutButton } from "../../../seats/static/controls/sheets.js";
import { explained, moveButton, plainMove, stepper } from "../../../seats/static/controls/widgets.js";
import { h } from "../../../viewer/static/dom.js";
import { count, listed, sum, tally } from "../../../viewer/static/words.js";
import { attackButtons, attackList, attacksWith, playCard } from "./attacks.js";
import { offerForm, proposalBuilder } from "./bargaining.js";
import { spaceOnOffer } from "./board.js";
import { icon } from "./icons.js";
import { PRIMER, tip } from "./lessons.js";
import { news } from "./news.js";
import { attackInWords, cardChip, cardFacts, millions } from "./parts.js";
import { pledges } from "./pledges.js";

const TITLES = {
  turn: "Your turn",
  landed: "Open this deal, or draw?",
  hand_limit: "Too many cards",
  boss: "You’re the boss",
  last_call: "Last call: wreck the deal?",
  reaction: "Stop it?",
};

/** A large button for a move with no fields, and what comes of it. */
const bigMove = (turn, type, emblem, title, text, primary = true) =>
  plainMove(turn, type, primary ? "big primary" : "big", icon(emblem), explained(title, text));

function openDeal(turn) {
  const { view } = turn;
  const { needs, pot } = spaceOnOffer(view);
  const clans = view.hand.filter((name) => name.startsWith("clan_")).map((name) => name.at(-1));
  const own = [...new Set([...view.boards[view.seat], ...clans])]
    .filter((each) => needs.includes(each))
    .sort();
  const text = `It needs ${needs}. You have ${listed(own) || "none of them"}.`;
  return bigMove(turn, "open_deal", "hat", `Open the deal for ${millions(pot)}`, text);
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
      stepper(`Discard ${cardFacts(name).title}`, now, 0, Math.min(held, now + left), set),
    );
  };
  const discard = moveButton(
    turn,
    left ? "discard" : { type: "discard", cards },
    "primary",
    left ? `Choose ${left} more to discard` : `Discard ${count(excess, "card")}`,
  );
  return {
    form: h("div.discards", [...tally(turn.view.hand.toSorted())].map(row)),
    buttons: h("div.pair", discard, playCard(turn)),
  };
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
    moveButton(turn, answer("reject"), "", "Reject"),
    opener(turn, "offer", ["offer"], "", "Counter"),
  );
}

function atTable(turn) {
  const standing = turn.view.deal.offers.some((offer) => offer.seat === turn.view.seat);
  const answer = answerToProposal(turn);
  const offer = !answer && offerForm(turn);
  return {
    form: offer.form,
    buttons: [
      answer || offer.button,
      h(
        "div.pair",
        plainMove(turn, "pass", "", standing ? "Pass: offer stands" : "Pass"),
        playCard(turn),
        sitOutButton(turn, "a proposal names or drops you, you are attacked, the boss changes"),
      ),
    ],
  };
}

function leading(turn) {
  const { rounds_left: rounds, proposal } = turn.view.deal;
  const canPropose = turn.entries("propose").length > 0;
  const others = h(
    "div.pair",
    plainMove(turn, "invite", canPropose ? "" : "primary", `Hear the table (${rounds})`),
    playCard(turn),
    opener(turn, "abandon", ["abandon"], "danger", "Abandon"),
  );
  if (turn.entries("close").length) {
    const close = bigMove(turn, "close", "check", "Close the deal", `All agree. You keep ${millions(proposal.keeps)}.`);
    const revise = canPropose && opener(turn, "propose", ["propose"], "", "Change it");
    return { buttons: [h("div.pair", close, revise), others] };
  }
  if (canPropose) {
    const { form, button } = proposalBuilder(turn);
    return { form, buttons: [button, others] };
  }
  const why = rounds
    ? "The investors on the table cannot make this deal. Hear the table again: someone may lay a clan card."
    : "No round is left, and the standing offers cannot make this deal.";
  return { form: h("p.notice", why), buttons: others };
}

function lastCall(turn) {
  const { boss, proposal } = turn.view.deal;
  const share = proposal.partners.find((partner) => partner.seat === turn.view.seat)?.amount;
  const needed = [{ seat: boss, investors: proposal.own }, ...proposal.partners];
  const wrecks = ({ card, victim, investor }) =>
    card === "boss" || needed.some((each) => each.seat === victim && each.investors.includes(investor));
  const attacks = attackList(turn).toSorted((one, other) => wrecks(other) - wrecks(one));
  const close = bigMove(turn, "pass", "check", "Let it close", `You get ${share ? millions(share) : "nothing"}.`);
  return { form: attackButtons(turn, attacks), buttons: close };
}

function reaction(turn) {
  const { attack, seat } = turn.view;
  const aim = attackInWords(attack, turn.names, seat);
  return {
    form: h("p", h("b", `${turn.names[attack.seat]} tries to ${aim}.`)),
    buttons: h(
      "div.pair",
      plainMove(turn, "play_stop", "stop", icon("stop"), "Stop!"),
      plainMove(turn, "pass", "", "Let it happen"),
    ),
  };
}

const openOr = (type, emblem, title, text) => (turn) => ({
  buttons: [openDeal(turn), bigMove(turn, type, emblem, title, text, false)],
});

const MOVES = {
  turn: openOr("roll", "arrow", "Roll the die", "Move the hat, then open that deal or draw 3 cards."),
  landed: openOr("draw", "cards", "Draw 3 cards", "That ends your turn."),
  hand_limit: discardForm,
  table: atTable,
  boss: leading,
  last_call: lastCall,
  reaction,
};

const SHEETS = {
  cards: (turn) => ({ form: attackButtons(turn, attackList(turn)) }),
  offer: offerForm,
  propose: proposalBuilder,
  abandon: (turn) => ({
    form: h("p", h("b", "Abandon this deal? "), "Nobody is paid, and your turn ends."),
    button: plainMove(turn, "abandon", "danger", "Yes, abandon it"),
  }),
};

/** What is open is a sheet, or else a card of the hand. */
function moves(turn) {
  const { opened, view } = turn;
  if (!opened) return MOVES[view.decision](turn);
  return sheet(turn, SHEETS[opened]?.(turn) ?? { form: attackButtons(turn, attacksWith(turn, opened)) });
}

function onCard(turn, name) {
  if (name === "stop" && turn.entries("play_stop").length) return () => turn.send({ type: "play_stop" });
  if (!attacksWith(turn, name).length) return null;
  return () => turn.open(turn.opened === name ? null : name);
}

export const CONTROLS = {
  icon,
  box: {
    emblem: "hat",
    cover: "#14513d",
    pitch: "Split millions, undercut your friends, and steal the deal.",
    firstGame: { seats: 4, options: { deals: 3, max_rounds: 3 } },
  },
  primer: PRIMER,
  draftKey: (view) => `turn ${view.turn}, boss ${view.deal?.boss}`,
  title: ({ view, names }) => TITLES[view.decision] ?? `Bargain with ${names[view.deal.boss]}`,
  windowTitle: ({ view }) => (view.attack ? "Will anyone stop it?" : "Going once, going twice…"),
  moves,
  inSight: () => [".hand", ".spotlight"],
  onTable: (turn) => ({ picked: turn.opened, onCard: (name) => onCard(turn, name) }),
  news,
  leader: ({ view }) => view.deal?.boss,
  tip,
  pledges,
};
