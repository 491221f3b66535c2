// Teaching I'm the Boss!: the welcome, and in a first game a tip for each new kind of decision.

export const PRIMER = [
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
    "When someone else is the boss, name your price, whisper, promise and bluff.",
  ],
  [
    "suitcase",
    "Play dirty.",
    "Travel sends an investor away, three Recruits steal a board, and Boss steals the whole deal. Stop cancels any of those.",
  ],
];

/** @type {Record<string, string>} */
const TIPS = {
  turn: "The hat marks the deal on offer. Open it to be its boss: you pay for the investors that you lack, and keep the rest.",
  landed: "Open this deal instead, or draw. Cards give you spare investors, and ways to attack.",
  hand_limit: "You may hold 12 cards. Recruits count only in threes.",
  last_call:
    "Everyone needed has agreed. If you are left out, a card can still wreck the deal and win you a seat in it.",
  reaction: "Your Stop card can cancel this attack. Keep it for one that hurts you.",
};

/** @param {Turn} turn */
export function tip({ view, entries, opened }) {
  if (opened) return null;
  if (view.decision === "boss") {
    if (entries("close").length)
      return "Everyone has agreed. Close the deal, and hope that nobody attacks it.";
    if (entries("propose").length)
      return "Pay a seat what it asks and it is in at once. Offer less, and it may refuse.";
    return "Some investor is missing. Ask again, in case someone holds its clan card, or abandon the deal.";
  }
  if (view.decision !== "table") return TIPS[view.decision];
  if (entries("accept").length)
    return "The boss has named your share. Accept it, or hold out and risk being replaced.";
  return view.deal.round > 1
    ? "Left out? Ask for less, play a card, or tap Pledge to threaten the boss."
    : "Name your price. Ask a lot if the boss cannot do without you, and less if a rival can take your place.";
}
