"""The table, the open deal and the decision of I'm the Boss!, as a model reads them."""

from collections.abc import Sequence
from typing import cast

from arena.agents.model.prompt.layout import Render
from arena.engine.boss.content import usable
from arena.engine.boss.view import BossView, DealView, OfferView, ProposalView
from arena.engine.menu import move_types
from arena.games.boss.bots.lineups import shortfall, with_clans
from arena.games.boss.seen import deal_on, part_in, payouts, spaces_ahead
from arena.games.boss.story import attack_in_words, cards_in_words
from arena.story.tell import seat_names
from arena.support.text import count


def position(view: BossView, render: Render) -> str:
    table = render(
        "boss/position",
        seats="\n".join(_seat(view, seat) for seat in range(view["seats"])),
        centre=_names(view["centre"]),
        hand=cards_in_words(view["hand"] or [], str),
        deck=view["deck"],
        stops_discarded=view["discards"].count("stop"),
        bosses_discarded=view["discards"].count("boss"),
        deals_done=len(view["covered"]),
        outlook=_outlook(view),
    )
    return f"{table}\n\n{_deal(view, view['deal'], render)}" if view["deal"] else table


def letters(investors: Sequence[str]) -> str:
    """Such as `ACE`. To offer no investor is to ask money for peace."""
    return "".join(investors) or "peace"


def _seat(view: BossView, seat: int) -> str:
    deal = view["deal"]
    boards = [board + " (away)" * bool(deal and board in deal["away"]) for board in view["boards"][seat]]
    laid = f"; laid {letters(deal['laid'][seat])}" if deal and deal["laid"][seat] else ""
    return (
        f"Seat {seat}{' (you)' * (seat == view['seat'])}: ${view['money'][seat]}M; "
        f"{count(view['hand_sizes'][seat], 'card')}; boards {_names(boards)}{laid}"
    )


def task(view: BossView, render: Render) -> str:
    decision, deal, attack = view["decision"], view["deal"], view["attack"]
    variables: dict[str, object] = {}
    ahead = spaces_ahead(view)
    if attack:
        variables = {"attacker": attack["seat"], "attack": attack_in_words(attack, seat_names(view["seats"]))}
    elif deal and decision == "boss":
        decision = "boss" if deal["rounds_left"] else "boss_out_of_rounds"
        variables = {"needs": deal["needs"], "pot": deal["pot"]}
    elif decision in ("turn", "landed"):
        rolls = [f"{die}: {_space(view, space)}" for die, space in enumerate((ahead * 6)[:6], 1)]
        variables = {"space": _space(view, view["marker"]), "rolls": "\n".join(rolls)}
    text = render(f"boss/decisions/{decision}", **variables)
    # The spaces further on matter only where a seat chooses what to hold for later deals.
    if decision == "turn":
        later = [space for space in ahead[6:] if space != view["marker"]]
    else:
        chooses = decision == "hand_limit" or "play_recruit" in move_types(view["menu"])
        later = [space for space in ahead if chooses and space != view["marker"]]
    spaces = view["content"]["spaces"]
    needs = "; ".join(f"{spaces[space]['needs']} ({spaces[space]['shares']})" for space in later)
    return f"{text}\n{render('boss/later_spaces', needs=needs)}" if later else text


def _names(investors: Sequence[str]) -> str:
    return ", ".join(investors) or "none"


def chance_of_ending(view: BossView) -> int:
    """In sixths, if the next deal is done."""
    tiles, done = view["content"]["tiles"], len(view["covered"])
    return 6 if done + 1 >= min(len(tiles), view["options"]["deals"]) else int(tiles[done]["ends_on"])


def _outlook(view: BossView) -> str:
    tile, options = view["content"]["tiles"][len(view["covered"])], view["options"]
    chance = chance_of_ending(view)
    ends = {0: "", 6: " and ends the game"}.get(chance, f" and ends the game with a chance of {chance}/6")
    turns = min(options["max_turns"] - view["turn"], options["max_idle_turns"] - view["idle_turns"] - 1)
    soon = (
        f" With no done deal, the game ends after {count(turns, 'more turn')}."
        if turns < 2 * view["seats"]
        else ""
    )
    return f"The next done deal pays ${tile['price']}M a share{ends}.{soon}"


def _space(view: BossView, number: int) -> str:
    needs, pot = deal_on(view, number)
    short = shortfall(needs, with_clans(frozenset(view["boards"][view["seat"] or 0]), view["hand"] or ()))
    alone = f"you lack {count(short, 'investor')}" if short else "you can supply it alone"
    return f"space {number} needs {needs}; pot ${pot}M; {alone}"


def _deal(view: BossView, deal: DealView, render: Render) -> str:
    seat, useful = cast(int, view["seat"]), usable(deal["needs"])
    sources = []
    for investor in useful:
        holders = [str(holder) for holder, supply in enumerate(deal["supply"]) if investor in supply]
        sources.append(f"{investor} {', '.join(holders) or 'nobody'}")
    layable = (
        with_clans(frozenset(), view["hand"] or ()).intersection(useful).difference(deal["supply"][seat])
    )
    proposal = deal["proposal"]
    return render(
        "boss/deal",
        number=deal["number"],
        boss="you" if deal["boss"] == seat else f"Seat {deal['boss']}",
        needs=deal["needs"],
        pot=deal["pot"],
        rounds_left=deal["rounds_left"],
        sources="; ".join(sources),
        layable=_names(sorted(layable)),
        offers="; ".join(_offer(offer, deal["supply"][offer["seat"]]) for offer in deal["offers"]) or "none",
        proposal=_proposal(proposal, seat, deal["boss"]) if proposal else "none",
        standings=_standings(view, deal["boss"], proposal) if proposal else "",
    )


def _offer(offer: OfferView, supply: Sequence[str]) -> str:
    """An offer binds at its whole price for whichever of its investors the seat still has."""
    left = [investor for investor in offer["investors"] if investor in supply]
    gone = [investor for investor in offer["investors"] if investor not in supply]
    lost = f" (it has lost {letters(gone)})" if gone else ""
    return f"Seat {offer['seat']} asks ${offer['ask']}M for {letters(left)}{lost}"


def _proposal(proposal: ProposalView, seat: int, boss: int) -> str:
    terms = [
        f"Seat {partner['seat']} gets ${partner['amount']}M for {letters(partner['investors'])} "
        f"({'accepted' if partner['seat'] in proposal['accepted'] else 'not accepted'})"
        for partner in proposal["partners"]
    ]
    terms.append(f"the boss brings {''.join(proposal['own']) or 'nobody'} and keeps ${proposal['keeps']}M")
    left_out = seat != boss and not part_in(proposal, seat)
    return "; ".join(terms) + ". You get nothing from it" * left_out


def _standings(view: BossView, boss: int, proposal: ProposalView) -> str:
    paid = payouts(proposal, boss)
    money = [held + paid.get(seat, 0) for seat, held in enumerate(view["money"])]
    places = [
        f"{'you' if seat == view['seat'] else f'Seat {seat}'} ${money[seat]}M"
        for seat in sorted(range(view["seats"]), key=lambda seat: -money[seat])
    ]
    return f"If it is paid: {', '.join(places)}."
