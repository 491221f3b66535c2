// The ring of spaces, and in its middle the deal in hand.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "./icons.js";
import { hidden, named, seatBadge, seatColour } from "../../../viewer/static/pieces.js";
import { capital, count, listed, range } from "../../../viewer/static/words.js";
import { attackInWords, cardFacts, die, investorPiece, millions, needTokens, tokens } from "./parts.js";

const MOST_SPEECHES = 5;

const priceNow = ({ content: { tiles }, covered }) => tiles[Math.min(covered.length, tiles.length - 1)].price;

export function spaceOnOffer(view) {
  const { needs, shares } = view.content.spaces[view.marker];
  return { needs, pot: shares * priceNow(view) };
}

/** The squarest ring with room for every space, and each place on it, clockwise from the top left. */
function ring(spaces) {
  const columns = Math.max(3, Math.ceil((spaces + 4) / 4));
  const rows = Math.max(3, Math.ceil((spaces + 4) / 2) - columns);
  const places = [
    ...range(columns - 1).map((step) => [1, step + 1]),
    ...range(rows - 1).map((step) => [step + 1, columns]),
    ...range(columns - 1).map((step) => [rows, columns - step]),
    ...range(rows - 1).map((step) => [rows - step, 1]),
  ];
  return { columns, rows, places };
}

export function board(scene) {
  const { spaces } = scene.view.content;
  const { columns, rows, places } = ring(spaces.length);
  return h(
    "section.board",
    { vars: { columns, "inner-rows": rows - 2 }, "aria-label": "The board" },
    middle(scene),
    h("label.ring-switch", h("input.unseen", { type: "checkbox" }), "Board"),
    spaces.map((_, index) => space(scene, index, places[index])),
  );
}

function space({ view, events, names, glossary }, index, [row, column]) {
  const { needs, shares } = view.content.spaces[index];
  const tile = view.covered.indexOf(index);
  const vars = { row, column };
  if (tile >= 0) {
    const done = events.find((event) => event.type === "deal_done" && event.tile === tile + 1);
    const pot = millions(shares * view.content.tiles[tile].price);
    const paid = done?.payouts.flatMap((amount, seat) =>
      amount ? `${names[seat]} got ${millions(amount)}` : [],
    );
    const title = `Space ${index}: a pot of ${pot} was shared. ${listed(paid ?? [])}`;
    return h(
      "div.space.covered",
      { key: `covered ${index}`, vars, role: "img", "aria-label": title, title },
      h("b", "Done"),
      h("span", `${pot} shared`),
    );
  }
  const here = index === view.marker;
  const pot = millions(shares * priceNow(view));
  const label = `Space ${index}: ${count(shares, "share")}, worth ${pot} now. It needs ${needs}${here ? ". The hat is here" : ""}`;
  return h(
    "div.space",
    { key: index, class: here && "here", vars, role: "img", "aria-label": label, title: label },
    h("span.worth", h("b", pot), h("small", count(shares, "share")), h("i", index)),
    needTokens(glossary.needs[needs]),
    here && h("span.marker.centred", icon("hat")),
  );
}

function middle(scene) {
  const { view } = scene;
  return h(
    "div.middle",
    h("div.spotlight", view.decision === null ? ended(view) : view.deal ? dealInHand(scene) : onOffer(scene)),
    chatter(scene),
    view.attack ? attackCall(scene) : view.decision === "last_call" && lastCall(scene),
    h(
      "div.row.supply",
      tileTrack(view),
      view.centre.length > 0 &&
        h(
          "div.row.unowned",
          h("small", "To recruit"),
          view.centre.map((each) => investorPiece(each)),
        ),
      h("div.deck", icon("cards"), h("small", `${view.deck} in the deck`)),
    ),
  );
}

/** For a phone, where seats have no room for what they say. The latest comes first, and is drawn last. */
function chatter({ view, events }) {
  const since = events.findLastIndex((event) => event.type === "deal_opened");
  const speeches = view.deal ? events.slice(since).filter((event) => event.type === "speech") : [];
  const line = ({ id, seat, to, say }) =>
    h("p", { key: id }, seatBadge(seat), to.length > 0 && icon("lock"), h("bdi.one-line", say));
  return h("div.chatter", { "aria-hidden": true }, speeches.slice(-MOST_SPEECHES).reverse().map(line));
}

function ended(view) {
  return [h("p.eyebrow", `${count(view.covered.length, "deal")} done`), h("p.pot", "Game over")];
}

function onOffer({ view, names, events, glossary }) {
  const { needs, pot } = spaceOnOffer(view);
  const roll = view.decision === "landed" && events.findLast((event) => event.type === "rolled");
  return [
    h("p.eyebrow", `Turn ${view.turn} · `, named(names, view.active)),
    h(
      "div.row.headline",
      roll && die(roll.die, roll.step),
      h("p.pot", millions(pot)),
      needTokens(glossary.needs[needs]),
    ),
    lastOutcome(events, names),
  ];
}

function lastOutcome(events, names) {
  const last = events.findLast((event) => event.type === "deal_done" || event.type === "deal_failed");
  if (!last) return h("p.row.aside", "Whoever opens a deal is its boss.");
  if (last.type === "deal_failed") return h("p.row.aside", "The last deal fell through.");
  const paid = (amount, seat) =>
    amount > 0 && h("span.payout", seatBadge(seat), hidden(names[seat]), `+${millions(amount)}`);
  return h("p.row.aside", { key: last.deal }, "The last deal paid", last.payouts.map(paid));
}

function dealInHand({ view: { deal, seat }, names, glossary }) {
  const { proposal } = deal;
  const used = proposal?.own.concat(proposal.partners.flatMap((partner) => partner.investors));
  return [
    h(
      "p.eyebrow",
      `Deal ${deal.number} · `,
      deal.boss === seat ? "You are" : [named(names, deal.boss), " is"],
      " the boss",
    ),
    h("div.row.headline", h("p.pot", millions(deal.pot)), needTokens(glossary.needs[deal.needs], used)),
    proposal && split(deal, names, seat),
    h(
      "p.row.aside",
      `${proposal ? `Proposal ${proposal.number}` : "No proposal yet"} · ${count(deal.rounds_left, "more round")}`,
    ),
  ];
}

function split({ boss, proposal }, names, viewer) {
  const share = ({ seat, investors, amount }) => {
    const agreed = proposal.accepted.includes(seat);
    const [mark, state] =
      seat === boss ? ["hat", "keeps"] : agreed ? ["check", "agrees"] : ["clock", "undecided"];
    return h(
      "li",
      {
        key: seat,
        class: state,
        vars: { ...seatColour(seat), amount },
        title: `${names[seat]} ${state === "undecided" ? "has not agreed yet" : state === "keeps" ? "is the boss, and keeps the rest" : "has agreed"}`,
      },
      h("span.who", icon(mark), seat === viewer ? "You" : named(names, seat), hidden(` ${state}: `)),
      h("span.what", h("b", millions(amount)), tokens(investors)),
    );
  };
  const shares = [{ seat: boss, investors: proposal.own, amount: proposal.keeps }, ...proposal.partners];
  return h("ul.split", { "aria-label": "The standing proposal" }, shares.map(share));
}

function attackCall({ view: { attack, step }, names }) {
  return h(
    "div.row.call.attack",
    { key: step },
    icon(cardFacts(attack.card).emblem),
    h(
      "span",
      h("b", `${capital(attack.card)}! `),
      `${names[attack.seat]} tries to ${attackInWords(attack, names)}.`,
    ),
  );
}

function lastCall({ view, windowSeconds = 0 }) {
  return h(
    "div.row.call.last-call",
    { key: view.step, vars: { window: `${windowSeconds}s` } },
    h("span", "Going once…"),
    h("span.twice", "going twice…"),
  );
}

function tileTrack({ content, covered, options }) {
  const tiles = content.tiles.slice(0, options.deals);
  const tile = ({ price, ends_on: endsOn }, index) => {
    const state = index < covered.length ? "used" : index === covered.length && "top";
    const risk = endsOn ? `; then a roll of ${endsOn} or less ends the game` : "";
    const title = `Tile ${index + 1}: ${millions(price)} a share${risk}`;
    return h("i", { class: [state, endsOn && "risky"], title }, price);
  };
  const top = tiles[covered.length];
  const caption = top
    ? `Tile ${covered.length + 1} of ${tiles.length} · ${millions(top.price)} a share${top.ends_on ? " · may be the last" : ""}`
    : "Every tile is placed";
  return h(
    "div.tiles",
    { title: "Each done deal places a tile, and later tiles make a share worth more." },
    h("div", { "aria-hidden": true }, tiles.map(tile)),
    h("small", caption),
  );
}
