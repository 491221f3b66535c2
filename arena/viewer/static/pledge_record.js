// What each seat has pledged and what came of it, as far as one viewer has heard.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { listed, tally } from "./words.js";

/** @type {Record<string, [string, string]>} */
const OUTCOMES = {
  kept: ["promise", "kept"],
  broken: ["promise", "broken"],
  met: ["threat", "met"],
  carried_out: ["threat", "carried out"],
  empty: ["threat", "empty"],
};

/**
 * `open` and the latest `claims` hold `pledged` events. No seat ever sees a claim settled.
 * @type {(events: GameEvent[], seat: number) => { open: GameEvent[], claims: GameEvent[], outcomes: Map<string, number> }}
 */
export const recordOf = (events, seat) => {
  const own = events.filter((event) => event.seat === seat && event.pledge);
  const settled = own.filter((event) => event.type === "pledge_settled");
  const ids = new Set(settled.map((event) => event.id));
  return {
    open: own.filter((event) => !event.unchecked && !ids.has(event.id)),
    claims: own.filter((event) => event.unchecked).slice(-3),
    outcomes: tally(settled.map((event) => event.outcome).filter((outcome) => outcome in OUTCOMES)),
  };
};

/** Such as `2 promises kept and 1 threat empty`. @param {Map<string, number>} outcomes */
export function outcomesInWords(outcomes) {
  const parts = [...outcomes].map(([outcome, times]) => {
    const [noun, verdict] = OUTCOMES[outcome];
    return `${times} ${noun}${times > 1 ? "s" : ""} ${verdict}`;
  });
  return listed(parts);
}

/**
 * A seat's record at a glance: how often its word held, how often not, and what is still open.
 * @type {(scene: Scene, seat: number, inWords: (pledge: Move) => string) => unknown}
 */
export const recordTag = ({ events }, seat, inWords) => {
  const { open, claims, outcomes } = recordOf(events, seat);
  /** @type {(...names: string[]) => number} */
  const times = (...names) => names.reduce((total, name) => total + (outcomes.get(name) ?? 0), 0);
  const [held, failed] = [times("kept", "carried_out"), times("broken", "empty")];
  if (!held && !failed && !open.length && !claims.length) return null;
  const said = [...open, ...claims].map(
    (event) => `${event.unchecked ? "Claimed" : "Open"}: ${inWords(event.pledge)}`,
  );
  const title = [outcomesInWords(outcomes), ...said].filter(Boolean).join(".\n");
  return h(
    "span.record",
    { title, role: "img", "aria-label": `Pledges: ${title}` },
    held > 0 && h("b.good", icon("check"), held),
    failed > 0 && h("b.bad", icon("cross"), failed),
    said.length > 0 && h("b.open", icon("ribbon"), open.length || ""),
  );
};
