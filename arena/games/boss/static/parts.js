// The components of I'm the Boss!: investors, what a space needs, cards and the die.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "./icons.js";
import { hidden } from "../../../viewer/static/pieces.js";
import { range } from "../../../viewer/static/words.js";

// Each investor has a letter and an emblem as well as a colour.
const INVESTORS = {
  A: ["Aviation", "plane", "#1f6fc0"],
  B: ["Banking", "bank", "#23803f"],
  C: ["Cinema", "reel", "#c5332c"],
  D: ["Diamonds", "gem", "#8544b8"],
  E: ["Electric", "bolt", "#b96400"],
  F: ["Freight", "ship", "#46525c"],
};
const CARD_RULES = {
  clan: "stands in for its investor. You lay it by offering or proposing it, and it is spent if the deal uses it.",
  travel: "in a deal, sends a board away for the turn, or discards a clan card that is laid.",
  recruit: "three of them take a board for good: from the centre while any is there, then from a rival.",
  boss: "makes you the boss of someone else’s deal.",
  stop: "cancels a Travel, a Recruit set or a Boss card. You are asked when one is played.",
};
const CARD_HUES = { travel: "#75552b", recruit: "#1c6f73", boss: "#1d1b18", stop: "#b3221a" };
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const millions = (amount) => `$${amount}M`;

export function token(investor, state = null) {
  const [trade, , hue] = INVESTORS[investor];
  const title = `Investor ${investor}: ${trade}`;
  return h("span.token.centred", { class: state, vars: { hue }, title }, investor);
}

export const tokens = (investors, used = investors) =>
  investors.map((investor) => token(investor, !used.includes(investor) && "unused"));

export function needTokens(groups, used) {
  const group = ({ number, among }) => {
    const pieces = tokens(among, used);
    return among.length === number ? pieces : h("span.any-of", h("small", `${number} of`), pieces);
  };
  return h("span.needs", groups.map(group));
}

/** An investor board, or with `clan` a clan card that is laid on the table. */
export function investorPiece(investor, { away = false, clan = false } = {}) {
  const [trade, emblem, hue] = INVESTORS[investor];
  const label = `${clan ? "Clan card" : "Board"} ${investor}${away ? ", travelling" : ""}`;
  return h(
    "span.investor",
    {
      key: label,
      class: [away && "away", clan && "clan"],
      vars: { hue },
      role: "img",
      "aria-label": label,
      title: `${label}. ${away ? "It comes home when this turn ends." : `Its holder can bring ${investor} to ${clan ? "this" : "any"} deal.`}`,
    },
    h("b", investor),
    icon(away ? "suitcase" : emblem),
    h("small", away ? "away" : clan ? "clan" : trade),
  );
}

export function cardFacts(name) {
  const [kind, letter] = name.split("_");
  const investor = letter in INVESTORS ? letter : null;
  const [title, emblem, text] = {
    clan: [`Clan ${investor}`, INVESTORS[investor]?.[1], `Stands in for ${investor} in a deal`],
    travel: [investor ? `Travel ${investor}` : "Travel: any", "suitcase", `Sends ${investor ?? "anyone"} away`],
    recruit: ["Recruit", "recruit", "Three take a board"],
    boss: ["Boss", "hat", "Take over the deal"],
    stop: ["Stop", "stop", "Cancels an attack"],
  }[kind];
  const hue = investor ? INVESTORS[investor][2] : CARD_HUES[kind];
  const props = { vars: { hue }, title: `${title}: ${CARD_RULES[kind]}` };
  return { kind, title, emblem, text, props };
}

export function card(name, copies, onclick, picked) {
  const { kind, title, emblem, text, props } = cardFacts(name);
  return h(
    `${onclick ? "button" : "div"}.card.card-${kind}`,
    { ...props, key: name, class: copies > 1 && "stacked", onclick, "aria-pressed": onclick && picked },
    h("b", title),
    h("span.art.centred", icon(emblem)),
    h("small", text),
    copies > 1 && h("span.copies", `×${copies}`),
  );
}

export function cardChip(name, copies) {
  const { kind, title, emblem, props } = cardFacts(name);
  return h(`span.card-chip.card-${kind}`, props, icon(emblem), title, copies > 1 && ` ×${copies}`);
}

export function die(face, key) {
  const pips = range(9).map((place) => h("i", { class: PIPS[face - 1].includes(place) && "pip" }));
  return h("span.die", { key }, pips, hidden(`Rolled ${face}`));
}

export function attackInWords({ card: kind, victim, investor, target }, names, reader = -1) {
  const [who, whose] = victim === reader ? ["you", "your"] : [names[victim], `${names[victim]}’s`];
  if (kind === "boss") return `take over the deal from ${who}`;
  if (kind === "recruit") return `recruit board ${investor} from ${victim === null ? "the centre" : who}`;
  return `send away ${whose} ${target === "board" ? "board" : "clan card"} ${investor}`;
}

export function pledgeInBrief({ type, seat, amount, as_boss, card: claimed }, names) {
  if (type === "claim") return `holds ${cardFacts(claimed).title}`;
  if (type === "exclude") return `shuts ${names[seat]} out`;
  if (as_boss) return `pays ${names[seat] ?? "any partner"} at most ${millions(amount)}`;
  if (type === "limit") return `takes no less than ${millions(amount)}`;
  if (type === "threat") return `attacks this deal unless paid ${millions(amount)}`;
  return type === "spare" ? `will not attack ${names[seat]}` : `will pay ${names[seat]} ${millions(amount)}`;
}
