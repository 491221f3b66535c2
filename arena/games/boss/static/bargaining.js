// Making an offer, and the boss's proposal builder.

import { millions, needTokens, token } from "./parts.js";
import { h } from "../../../viewer/static/dom.js";
import { icon } from "./icons.js";
import { named, seatBadge } from "../../../viewer/static/pieces.js";
import { recordOf } from "../../../viewer/static/pledge_record.js";
import { listed, sum, toggled } from "../../../viewer/static/words.js";
import { clamp, moveButton, stepper, toggle } from "../../../seats/static/controls/widgets.js";

const choicesIn = (subset) => subset.items?.enum ?? [];
const suppliersOf = (shares) =>
  Object.fromEntries(shares.flatMap(({ seat, investors }) => investors.map((investor) => [investor, seat])));

/** An investor to pick. One that is not on the table yet is a clan card, which picking shows to all. */
function investorToggle({ view }, seat, owner, investor, on, onclick) {
  const fromHand = !view.deal.supply[seat].includes(investor);
  const label = `${investor} from ${owner}${fromHand ? ", laying a clan card" : ""}`;
  return toggle(label, on, onclick, token(investor), fromHand && icon("cards"), on && icon("check"));
}

export function offerForm(turn) {
  const { deal, seat, seats } = turn.view;
  const possible = choicesIn(turn.entries("offer")[0].fields.investors);
  const standing = deal.offers.find((offer) => offer.seat === seat);
  const onTable = possible.filter((investor) => deal.supply[seat].includes(investor));
  const wanted =
    turn.draft.offered ?? standing?.investors ?? (onTable.length ? onTable : possible.slice(0, 1));
  const investors = possible.filter((investor) => wanted.includes(investor));
  const ask = clamp(
    turn.draft.ask ?? standing?.ask ?? (investors.length ? Math.round(deal.pot / seats) : 1),
    0,
    deal.pot,
  );
  const pick = (investor) =>
    investorToggle(turn, seat, "you", investor, investors.includes(investor), () =>
      turn.edit({ offered: toggled(investors, investor) }),
    );
  const laid = investors.filter((investor) => !onTable.includes(investor));
  const form = h(
    "div.group.stack",
    possible.length
      ? h("div.row", h("b", "I bring"), possible.map(pick))
      : h(
          "p.soft",
          "You hold no investor that this deal needs. You can still ask for money to keep the peace.",
        ),
    h(
      "div.row",
      h("b", "I ask"),
      h("input.grow", {
        type: "range",
        min: 0,
        max: deal.pot,
        value: ask,
        tabindex: -1,
        "aria-hidden": true,
        oninput: (event) => turn.edit({ ask: Number(event.target.value) }),
      }),
      stepper("Millions that you ask", ask, 0, deal.pot, (value) => turn.edit({ ask: value })),
    ),
    h(
      "small.soft",
      laid.length > 0 && `This lays your clan ${listed(laid)}. `,
      "If the boss meets your offer, you are in.",
    ),
  );
  const words = `Offer ${listed(investors) || "peace"} for ${millions(ask)}`;
  return { form, button: moveButton(turn, { type: "offer", investors, ask }, "primary", words) };
}

/** The draft, cut down to what the menu still allows: an attack may have changed the table under it. */
function termsOf(turn) {
  const { deal, seat: boss } = turn.view;
  const { own, partners } = turn.entries("propose")[0].fields;
  const others = (partners.items?.anyOf ?? []).map(({ properties }) => ({
    seat: properties.seat.enum[0],
    possible: choicesIn(properties.investors),
    least: properties.amount.minimum,
  }));
  const { suppliers, amounts } = { ...standingTerms(deal), ...turn.draft };
  const chosen = suppliers ?? firstSuppliers(turn, choicesIn(own));
  return [{ seat: boss, possible: choicesIn(own), least: 0 }, ...others].map((row) => {
    const investors = row.possible.filter((investor) => chosen[investor] === row.seat);
    const offer = deal.offers.find((each) => each.seat === row.seat);
    // Pay that was set for investors goes when they do, and is not left as a gift.
    const set = amounts[row.seat];
    const stillHolds = set && (investors.length > 0 || set.forPeace);
    const amount = stillHolds ? set.amount : investors.length && offer ? offer.ask : 0;
    const partner = row.seat !== boss && (investors.length > 0 || amount > 0);
    return { ...row, investors, offer, partner, amount: partner ? clamp(amount, row.least, deal.pot) : 0 };
  });
}

/** A change starts from the proposal that stands, however that was made. */
function standingTerms({ boss, proposal }) {
  if (!proposal) return { amounts: {} };
  return {
    suppliers: suppliersOf([{ seat: boss, investors: proposal.own }, ...proposal.partners]),
    amounts: Object.fromEntries(
      proposal.partners.map(({ seat, investors, amount }) => [seat, { amount, forPeace: !investors.length }]),
    ),
  };
}

/** To begin with, the boss brings all that it can. */
function firstSuppliers({ view: { deal, seat: boss }, glossary }, own) {
  const boardsFirst = own.toSorted(
    (one, other) => deal.supply[boss].includes(other) - deal.supply[boss].includes(one),
  );
  const brought = glossary.needs[deal.needs].flatMap(({ number, among }) =>
    boardsFirst.filter((each) => among.includes(each)).slice(0, number),
  );
  return Object.fromEntries(brought.map((investor) => [investor, boss]));
}

function seatRow(turn, rows, row, accepted) {
  const { seat, possible, investors, offer, amount } = row;
  const isBoss = seat === turn.view.seat;
  const name = isBoss ? "you" : turn.names[seat];
  const pick = (investor) => {
    const on = investors.includes(investor);
    const onclick = () => turn.edit({ suppliers: { ...suppliersOf(rows), [investor]: on ? null : seat } });
    return investorToggle(turn, seat, name, investor, on, onclick);
  };
  const pay = (value) =>
    turn.edit({
      amounts: {
        ...(turn.draft.amounts ?? standingTerms(turn.view.deal).amounts),
        [seat]: { amount: value, forPeace: !investors.length },
      },
    });
  const threat = recordOf(turn.events, seat).open.find(({ pledge }) => pledge.type === "threat")?.pledge;
  const state = accepted.includes(seat)
    ? h("small.agreed", icon("check"), " agrees at once")
    : (offer || row.partner) && h("small.soft", offer ? `asks ${millions(offer.ask)}` : "must accept");
  const note =
    threat && amount < threat.amount
      ? h("small.danger", `threatens: ${millions(threat.amount)}`)
      : row.partner && !investors.length && h("small.soft", "for peace");
  return h(
    "div.supplier",
    { key: seat },
    h("div.who", h("b", seatBadge(seat), isBoss ? "You" : named(turn.names, seat)), state),
    h("div.row.picks", possible.map(pick), note),
    !isBoss && stepper(`Millions for ${name}`, amount, 0, turn.view.deal.pot, pay),
  );
}

/** Why a proposal cannot start from the one that stands, once nobody can be asked any more. */
function lastRoundNotice({ view: { deal }, names }, rows) {
  const changes = (deal.proposal?.partners ?? []).map(({ seat, amount }) => {
    const row = rows.find((each) => each.seat === seat);
    if (!row) return ` ${names[seat]} has no standing offer, so cannot be in a new one.`;
    return row.least > amount && ` ${names[seat]} asks ${millions(row.least)}, not ${millions(amount)}.`;
  });
  return h("p.notice", "No round is left to accept in, so a new proposal must meet standing offers.", changes);
}

export function proposalBuilder(turn) {
  const { needs, pot } = turn.view.deal;
  const rows = termsOf(turn);
  const picked = rows.flatMap((row) => row.investors);
  const groups = turn.glossary.needs[needs].map(({ number, among }) => ({
    number: number - among.filter((investor) => picked.includes(investor)).length,
    among: among.filter((investor) => !picked.includes(investor)),
    extra: among.filter((investor) => picked.includes(investor)),
  }));
  const missing = groups.filter((group) => group.number > 0);
  const surplus = groups.find((group) => group.number < 0);
  const partners = rows.filter((row) => row.partner);
  const keeps = pot - sum(partners.map((row) => row.amount));
  const ready = !missing.length && !surplus && keeps >= 0;
  const move = {
    type: "propose",
    own: rows[0].investors,
    partners: partners.map(({ seat, investors, amount }) => ({ seat, investors, amount })),
  };
  const accepted = (ready && turn.preview(move)?.preview?.accepted) || [];
  const lineUp = missing.length
    ? ["Still needed ", needTokens(missing)]
    : surplus
      ? `Too many: drop ${-surplus.number} of ${listed(surplus.extra)}`
      : h("span.agreed", icon("check"), " Everyone needed is in");
  const form = h(
    "div.builder",
    turn.view.deal.rounds_left
      ? h("p.soft", "Tap who brings each investor, then set their pay.")
      : lastRoundNotice(turn, rows),
    rows.map((row) => seatRow(turn, rows, row, accepted)),
  );
  const reckoning = h(
    "div.row.reckoning",
    { role: "status" },
    h("span.grow", lineUp),
    keeps < 0
      ? h("b.danger", `${millions(-keeps)} over the pot`)
      : h("span", "You keep ", h("b.keeps", millions(keeps))),
  );
  const agreed = ready && accepted.length === partners.length;
  const words = agreed ? "Propose and call: going once…" : "Propose this split";
  return {
    form,
    button: h("div.proposing", reckoning, moveButton(turn, ready ? move : "propose", "primary", words)),
  };
}
