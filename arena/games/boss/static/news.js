// The events of I'm the Boss! that a seat must not miss.

import { millions } from "./parts.js";

/** @type {(event: GameEvent, seat: number) => boolean} */
const paysSeat = (event, seat) =>
  event.partners?.some((/** @type {View} */ each) => each.seat === seat) ?? false;

/** Whether the seat was a partner in the proposal that stood before this event. @type {(event: GameEvent, turn: Turn) => boolean} */
const wasPartner = (event, { events, view }) => {
  const before = events
    .slice(0, events.indexOf(event))
    .findLast(({ type }) => ["proposed", "proposal_fell", "deal_opened"].includes(type));
  return before !== undefined && paysSeat(before, view.seat);
};

/** @type {(event: GameEvent) => string} */
const attackName = ({ card }) =>
  ({ boss: "takeover", recruit: "Recruit set" })[String(card)] ?? "Travel card";

/** @type {(event: GameEvent, turn: Turn) => News | null} */
const landed = (event, { view: { seat }, names }) => {
  const { card, investor, target } = event;
  const piece = `${target === "clan" ? "clan card" : "board"} ${investor}`;
  if (event.seat === seat) {
    const done = { boss: "You are the boss now.", recruit: `Board ${investor} is yours.` }[String(card)];
    return { text: done ?? `You sent ${piece} away.`, tone: "good" };
  }
  const who = names[event.seat];
  if (card === "boss") {
    if (event.victim === seat) return { text: `${who} took the deal from you.`, tone: "bad" };
    return { text: `${who} is the boss now. All offers are off.` };
  }
  if (event.victim !== seat) return null;
  return {
    text: card === "recruit" ? `${who} took your ${piece}.` : `${who} sent your ${piece} away.`,
    tone: "bad",
  };
};

/** @type {Record<string, (event: GameEvent, turn: Turn) => News | false | null>} */
const NEWS = {
  attack_landed: landed,
  attack_stopped: (event, { view: { seat }, names }) => {
    if (event.attacker === seat)
      return { text: `${names[event.seat]} stopped your ${attackName(event)}.`, tone: "bad" };
    const stopper = event.seat === seat ? "You" : names[event.seat];
    const text = `${stopper} stopped ${names[event.attacker]}’s ${attackName(event)}.`;
    return [event.seat, event.victim].includes(seat) && { text, tone: "good" };
  },
  proposed: (event, turn) =>
    !paysSeat(event, turn.view.seat) &&
    wasPartner(event, turn) && {
      text: `${turn.names[event.seat]} dropped you from the proposal.`,
      tone: "bad",
    },
  proposal_fell: (event, turn) =>
    event.reason === "investor_gone" &&
    wasPartner(event, turn) && { text: "The proposal fell: an investor in it is gone." },
  rejected: (event, turn) =>
    turn.events.some(
      ({ type, proposal, seat }) =>
        type === "proposed" && proposal === event.proposal && seat === turn.view.seat,
    ) && {
      text: `${turn.names[event.seat]} rejected your ${millions(event.amount)}.`,
      tone: "bad",
    },
  lapsed: ({ reason }) => ({
    text:
      reason === "already_stopped"
        ? "Someone else stopped it first, so you keep your Stop."
        : "An attack came first, so your move did not happen. You keep your cards.",
  }),
  deal_done: ({ payouts, seat: boss }, { view: { seat }, names }) => {
    if (payouts[seat]) return { text: `The deal is done. You get ${millions(payouts[seat])}.`, tone: "good" };
    return {
      text:
        boss === seat
          ? "The deal is done. You get nothing."
          : `${names[boss]} closed the deal without paying you.`,
    };
  },
  deal_failed: ({ seat }, { view, names }) =>
    seat !== view.seat && { text: `${names[seat]} abandoned the deal.` },
};

/** @type {(event: GameEvent, turn: Turn) => News | false | null | undefined} */
export const news = (event, turn) => NEWS[event.type]?.(event, turn);
