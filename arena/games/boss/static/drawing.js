// A table of I'm the Boss!: the seats, the board, and the viewer's own hand.

import { h } from "../../../viewer/static/dom.js";
import { explainOnTap } from "../../../viewer/static/explain.js";
import { icon } from "./icons.js";
import { eachSeat, lastSpeech, seatColour, seatTitle, thinking } from "../../../viewer/static/pieces.js";
import { recordTag } from "../../../viewer/static/pledge_record.js";
import { count, tally } from "../../../viewer/static/words.js";
import { board } from "./board.js";
import { card, cardChip, investorPiece, millions, pledgeInBrief, tokens } from "./parts.js";

const sorted = (hand) => [...tally(hand.toSorted())];

function seatPanel(scene, seat) {
  const { view } = scene;
  const { deal } = view;
  const leads = seat === (deal ? deal.boss : view.active) && view.decision !== null;
  const pieces = [
    ...view.boards[seat].map((investor) => investorPiece(investor, { away: deal?.away.includes(investor) })),
    ...(deal?.laid[seat] ?? []).map((investor) => investorPiece(investor, { clan: true })),
  ];
  const cards = view.hand_sizes[seat];
  const hand = scene.views?.[seat].hand;
  return h(
    "section.seat.slim",
    { class: leads && "leads", vars: seatColour(seat), "aria-label": scene.names[seat] },
    h("header", seatTitle(scene, seat), thinking(scene, seat)),
    h(
      "div.holdings",
      h("div.investors", pieces.length ? pieces : h("small", "No investors")),
      h(
        "div.purse",
        h("b.score", { key: view.money[seat] }, millions(view.money[seat])),
        h(
          "small.soft",
          { title: `${count(cards, "card")} in hand` },
          icon("cards"),
          ` ${cards}`,
          h("span.wordy", cards === 1 ? " card" : " cards"),
        ),
      ),
    ),
    h(
      "p.row.stance",
      stance(view, seat),
      recordTag(scene, seat, (pledge) => pledgeInBrief(pledge, scene.names)),
    ),
    hand &&
      h(
        "div.row.open-hand",
        sorted(hand).map(([name, copies]) => cardChip(name, copies)),
      ),
    lastSpeech(scene, seat),
  );
}

function stance({ deal, active, decision }, seat) {
  if (!deal) return seat === active && decision !== null && h("span.tag.lead", icon("arrow"), "On turn");
  if (seat === deal.boss) return h("span.tag.lead", icon("hat"), "The boss");
  const offer = deal.offers.find((each) => each.seat === seat);
  if (!offer) return null;
  const left = offer.investors.filter((investor) => deal.supply[seat].includes(investor));
  const price = h("b", millions(offer.ask));
  if (!left.length)
    return h(
      "span.tag",
      { title: "It brings no investor, and asks this to keep the peace." },
      "Asks ",
      price,
    );
  return h("span.tag", h("span.wordy", "Offers "), tokens(left), " for ", price);
}

function ownHand({ view, onCard, picked }) {
  const cards = sorted(view.hand).map(([name, copies]) =>
    card(name, copies, onCard?.(name), name === picked),
  );
  return h(
    "section.hand",
    { "aria-label": "Your hand", tabindex: 0 },
    cards.length ? cards : h("p", "No cards in hand."),
  );
}

export const DRAWING = {
  draw: (scene) =>
    h(
      "div.stage.boss",
      { class: scene.view.deal && "dealing", onclick: explainOnTap },
      h("div.seats", eachSeat(scene, seatPanel)),
      board(scene),
      scene.view.hand && ownHand(scene),
    ),
  scoreInWords: millions,
  chapterOf: (event) => (event.type === "deal_opened" ? `Deal for ${millions(event.pot)}` : null),
};
