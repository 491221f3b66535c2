// Making an offer, and the boss's proposal builder.

import { millions, needTokens, token } from "./parts.js";
import { h } from "../../../viewer/static/dom.js";
import { icon } from "./icons.js";
import { named, seatBadge } from "../../../viewer/static/pieces.js";
import { listed, sum, toggled } from "../../../viewer/static/words.js";
import { clamp, moveButton, stepper, toggle } from "../../../seats/static/controls/widgets.js";

const choicesIn = (subset) => subset.items?.enum ?? [];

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
  return h(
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
    moveButton(
      turn,
      { type: "offer", investors, ask },
      "primary",
      `Offer ${listed(investors) || "peace"} for ${millions(ask)}`,
    ),
    h(
      "small.soft",
      laid.length > 0 && `This lays your clan ${listed(laid)}. `,
      "An offer is your word: if the boss meets it, you are in.",
    ),
  );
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
  const { suppliers, amounts = {} } = turn.draft;
  const chosen = suppliers ?? firstSuppliers(turn, choicesIn(own));
  return [{ seat: boss, possible: choicesIn(own), least: 0 }, ...others].map((row) => {
    const investors = row.possible.filter((investor) => chosen[investor] === row.seat);
    const offer = deal.offers.find((each) => each.seat === row.seat);
    const amount = amounts[row.seat] ?? (investors.length && offer ? offer.ask : 0);
    const partner = row.seat !== boss && (investors.length > 0 || amount > 0);
    return { ...row, investors, offer, partner, amount: partner ? clamp(amount, row.least, deal.pot) : 0 };
  });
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

const meetsOffer = ({ offer, amount, investors }) =>
  offer && amount >= offer.ask && investors.every((investor) => offer.investors.includes(investor));

function seatRow(turn, rows, row) {
  const { seat, possible, investors, offer, amount } = row;
  const isBoss = seat === turn.view.seat;
  const name = isBoss ? "you" : turn.names[seat];
  const suppliers = Object.fromEntries(
    rows.flatMap((each) => each.investors.map((investor) => [investor, each.seat])),
  );
  const pick = (investor) => {
    const on = investors.includes(investor);
    const onclick = () => turn.edit({ suppliers: { ...suppliers, [investor]: on ? null : seat } });
    return investorToggle(turn, seat, name, investor, on, onclick);
  };
  const pay = (value) => turn.edit({ amounts: { ...turn.draft.amounts, [seat]: value } });
  const asks = offer && `asks ${millions(offer.ask)}`;
  const state =
    row.partner &&
    (meetsOffer(row)
      ? h("small.agreed", icon("check"), " agrees at once")
      : h("small.soft", asks || "must accept"));
  return h(
    "div.supplier",
    { key: seat },
    h(
      "div.who",
      h("b", seatBadge(seat), isBoss ? "You" : named(turn.names, seat)),
      state || (asks && h("small.soft", asks)),
    ),
    h("div.picks", possible.length ? possible.map(pick) : h("small.soft", "no one needed")),
    !isBoss && stepper(`Millions for ${name}`, amount, 0, turn.view.deal.pot, pay),
  );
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
  const [missing, surplus] = [
    groups.filter((group) => group.number > 0),
    groups.find((group) => group.number < 0),
  ];
  const partners = rows.filter((row) => row.partner);
  const keeps = pot - sum(partners.map((row) => row.amount));
  const ready = !missing.length && !surplus && keeps >= 0;
  const move = {
    type: "propose",
    own: rows[0].investors,
    partners: partners.map(({ seat, investors, amount }) => ({ seat, investors, amount })),
  };
  const lineUp = missing.length
    ? ["Still needed ", needTokens(missing)]
    : surplus
      ? `Too many: drop ${-surplus.number} of ${listed(surplus.extra)}`
      : h("span.agreed", icon("check"), " Everyone needed is in");
  return h(
    "div.group.stack.builder",
    h(
      "div",
      rows.map((row) => seatRow(turn, rows, row)),
    ),
    h(
      "div.row.reckoning",
      { role: "status" },
      h("span.grow", lineUp),
      keeps < 0
        ? h("b.danger", `${millions(-keeps)} over the pot`)
        : h("span", "You keep ", h("b.keeps", millions(keeps))),
    ),
    moveButton(
      turn,
      ready ? move : null,
      "primary",
      ready && partners.every(meetsOffer) ? "Propose and call: going once…" : "Propose this split",
    ),
  );
}
