// The events of Furnace that a seat must not miss.

import { goodsInWords, titlesOf } from "./parts.js";

/** A trade from this seat's side, or null if it is between others. @type {(trade: GameEvent, turn: Turn) => { other: string, gave: string, got: string } | null} */
const sideOf = ({ seat, partner, give, take }, { view, names }) => {
  if (view.seat === seat) return { other: names[partner], gave: goodsInWords(give), got: goodsInWords(take) };
  return view.seat === partner
    ? { other: names[seat], gave: goodsInWords(take), got: goodsInWords(give) }
    : null;
};

/** @type {Record<string, (event: GameEvent, turn: Turn) => News | false | null>} */
const NEWS = {
  trade_done: (event, turn) => {
    const side = sideOf(event, turn);
    return (
      side && { text: `Traded with ${side.other}: you gave ${side.gave} and got ${side.got}.`, tone: "good" }
    );
  },
  trade_failed: (event, turn) => {
    const side = sideOf(event, turn);
    const short = event.short.includes(turn.view.seat) ? "you" : side?.other;
    return side && { text: `The trade with ${side.other} failed: ${short} could not pay.`, tone: "bad" };
  },
  trade_rejected: ({ seat, partner }, { view, names }) =>
    seat === view.seat && { text: `${names[partner]} rejected your trade.`, tone: "bad" },
  trade_expired: ({ seat, partner }, { view, names }) =>
    seat === view.seat && { text: `${names[partner]} let your trade expire.` },
  lapsed: ({ reason }) => ({
    text:
      reason === "cannot_pay"
        ? "Your offer was not made: an earlier trade left you unable to pay."
        : "That offer was replaced before your answer came.",
  }),
  building_settled: ({ seat, outcome, by, building }, { view, names }) =>
    seat === view.seat &&
    outcome === "blocked" && {
      text: `${names[by]} bought ${titlesOf(view.content, [building])} before you.`,
      tone: "bad",
    },
  income_paid: ({ seat, income }, { view }) =>
    seat === view.seat && { text: `Your buildings paid ${goodsInWords(income)}.`, tone: "good" },
};

/** @type {(event: GameEvent, turn: Turn) => News | false | null | undefined} */
export const news = (event, turn) => NEWS[event.type]?.(event, turn);
