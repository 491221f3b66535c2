// Teaching Furnace: the welcome, and in a first game a tip for each new kind of decision.

export const PRIMER = [
  [
    "star",
    "Score the most points.",
    "A building is worth the number in its gold circle. You also get 1 point for each score token, each $5, each 2 iron and each 2 coal.",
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
];

/** @type {Record<string, string>} */
const ACTING = {
  extract: "Share your workers between iron and coal. Every 2 of one kind are worth a point.",
  trade: "Each tap sets one worker to buy or sell. You see the result before you confirm.",
  produce: "Each tap sets one worker to run a building, and one building can run many times.",
  buy: "Tap a building to buy it. Its income is paid at the end of every round, so early is good.",
};

/** @param {Turn} turn */
export function tip({ view, opened }) {
  if (opened) return null;
  if (view.decision === "execute") return ACTING[view.plans[view.seat]];
  if (view.decision === "plan") {
    return view.factories[view.seat].buildings.length
      ? "Now make your building work: Produce or Trade with it, whichever it improves."
      : "This is the real choice. Buy is a good start: one building will earn for the whole game.";
  }
  return view.talk > 1
    ? "See what the others said. If an earlier seat wants your building, it gets there first."
    : "Say what you mean to do, or bluff. To claim a building, choose Buy and tap it in the row.";
}
