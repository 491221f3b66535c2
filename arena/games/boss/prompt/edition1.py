"""I'm the Boss! as a model sees it in edition 1. These words never change: later editions build on them."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, cast

from arena.agents.model.prompt.layout import Layout, Render
from arena.engine.boss.content import CLAN, BossContent, BossOptions, Tile, lineups, usable
from arena.engine.boss.view import BossView, DealView, ProposalView
from arena.engine.game import Game
from arena.engine.menu import Menu
from arena.engine.setup import Setup
from arena.engine.state import View
from arena.engine.words import listed
from arena.games.boss.prompt.menu import tightened
from arena.games.boss.prompt.tellers import TELLERS, card_ids
from arena.games.boss.story import attack_in_words
from arena.story.tell import Happened, seat_names
from arena.support.text import count

# These keep the ledger bounded, however a table plays.
_FAILURES_TOLD = 15
_INCIDENTS_TOLD = 5


class FirstEdition(Layout):
    folder = "boss"
    chapter_starts_with = "turn_started"
    chapter = "This turn"
    move_events = frozenset({
        "rolled", "drew", "discarded", "deal_opened", "offered", "accepted", "rejected", "passed",
        "proposed", "invited", "attacked", "attack_stopped", "deal_failed",
    })  # fmt: skip
    tellers = TELLERS
    price_step = "in deal"  # what each price is said to go with

    def rules(self, game: Game, setup: Setup, render: Render) -> str:
        content, options = cast(BossContent, setup.content), cast(BossOptions, setup.options)
        tiles = content.tiles[: options.deals]
        return render(
            "boss/rules",
            seats=setup.seats,
            last_seat=setup.seats - 1,
            boards_each=count(options.boards_each, "board"),
            max_rounds=count(options.max_rounds, "table round"),
            max_turns=options.max_turns,
            max_idle_turns=options.max_idle_turns,
            spaces="\n".join(
                f"| {number} | {space.needs} | {space.shares} |"
                for number, space in enumerate(content.spaces)
            ),
            prices=_prices(tiles, self.price_step),
            ending=self.ending(tiles),
            **content.cards.model_dump(),
        )

    def summary(self, events: Sequence[Happened], ledger: Sequence[str]) -> str:
        end = next((event for event in events if event["type"] in ("deal_done", "deal_failed")), None)
        if end is None:
            return ""
        if end["type"] == "deal_done":
            paid = [f"Seat {seat} ${amount}M" for seat, amount in enumerate(end["payouts"]) if amount]
            outcome = f"paid {', '.join(paid)}"
        else:
            failures = sum("abandoned" in entry for entry in ledger)
            if failures >= _FAILURES_TOLD:
                return "[Later abandoned deals are left out]" if failures == _FAILURES_TOLD else ""
            outcome = "abandoned"
        incidents = _incidents(events)
        if len(incidents) > _INCIDENTS_TOLD:
            incidents[_INCIDENTS_TOLD:] = [f"{len(incidents) - _INCIDENTS_TOLD} more"]
        told = f" {'; '.join(incidents)}." if incidents else ""
        return f"Deal {end['deal']} (boss Seat {end['seat']}, pot ${end['pot']}M): {outcome}.{told}"

    def label(self, events: Sequence[Happened]) -> str:
        return next((f"deal {event['deal']}" for event in events if "deal" in event), "between deals")

    def position(self, view: View, render: Render) -> str:
        seen = cast(BossView, view)
        seats = [
            f"Seat {seat}{' (you)' * (seat == seen['seat'])}: ${money}M; boards: {_names(boards)}; "
            f"{count(cards, 'card')} in hand"
            for seat, (money, boards, cards) in enumerate(
                zip(seen["money"], seen["boards"], seen["hand_sizes"], strict=True)
            )
        ]
        table = render(
            "boss/position",
            seats="\n".join(seats),
            centre=_names(seen["centre"]),
            hand=card_ids(seen["hand"] or []),
            deck=seen["deck"],
            stops_discarded=seen["discards"].count("stop"),
            bosses_discarded=seen["discards"].count("boss"),
            deals_done=len(seen["covered"]),
            outlook=_outlook(seen),
        )
        return f"{table}\n\n{self.deal(seen, seen['deal'], render)}" if seen["deal"] else table

    def task(self, view: View, render: Render) -> str:
        seen = cast(BossView, view)
        decision, deal, attack = seen["decision"], seen["deal"], seen["attack"]
        variables: dict[str, object] = {}
        if attack:
            variables = {
                "attacker": attack["seat"],
                "attack": attack_in_words(attack, seat_names(seen["seats"])),
            }
        elif deal and decision == "boss":
            decision = "boss" if deal["rounds_left"] else "boss_out_of_rounds"
            variables = {"needs": deal["needs"], "pot": deal["pot"]}
        elif decision in ("turn", "landed"):
            rolls = [
                f"{die}: {_space(seen, space)}"
                for die, space in enumerate(_ahead(seen), 1)
                if decision == "turn"
            ]
            variables = {"space": _space(seen, seen["marker"]), "rolls": "\n".join(rolls)}
        return render(f"boss/decisions/{decision}", **variables)

    def tightened(self, game: Game, view: View) -> Menu:
        return tightened(cast(BossView, view))

    def ending(self, tiles: Sequence[Tile]) -> str:
        return ending(f"{count(len(tiles), 'deal is', 'deals are')} done", tiles, "deal")

    def deal(self, view: BossView, deal: DealView, render: Render) -> str:
        return render("boss/deal", **deal_facts(view, deal))


def _names(investors: Sequence[str]) -> str:
    return ", ".join(investors) or "none"


def _prices(tiles: Sequence[Tile], step: str) -> str:
    parts = []
    for price, run in groupby(enumerate(tiles, 1), key=lambda numbered: numbered[1].price):
        first, *rest = [number for number, _ in run]
        parts.append(f"${price}M " + (f"{step}s {first}-{rest[-1]}" if rest else f"{step} {first}"))
    return listed(parts)


def ending(when: str, tiles: Sequence[Tile], step: str) -> str:
    chances = [
        f"{tile.ends_on}/6 after {step} {number}" for number, tile in enumerate(tiles[:-1], 1) if tile.ends_on
    ]
    last = f"The game ends when {when}"
    return f"{last}, or earlier by a die roll, with a chance of {listed(chances)}." if chances else f"{last}."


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
        f" Without one, the game ends after {count(turns, 'more turn')}." if turns < 2 * view["seats"] else ""
    )
    return f"The next done deal pays ${tile['price']}M a share{ends}.{soon}"


def _incidents(events: Sequence[Happened]) -> list[str]:
    """Who crossed whom: what a seat may want to repay, or beware of."""
    told = []
    for event in events:
        if event["type"] == "rejected":
            told.append(f"Seat {event['seat']} rejected ${event['amount']}M")
        elif event["type"] == "attacked":
            victim = "the centre" if event["victim"] is None else f"Seat {event['victim']}"
            told.append(f"Seat {event['seat']} played {event['card']} on {victim}")
        elif event["type"] == "attack_stopped":
            told[-1] += f" (stopped by Seat {event['seat']})"
    return told


def _clans_in_hand(view: BossView) -> set[str]:
    return {investor for investor, card in CLAN.items() if card in (view["hand"] or ())}


def _ahead(view: BossView) -> list[int]:
    """Where each face of the die would take the marker."""
    marker, size = view["marker"], len(view["content"]["spaces"])
    ring = [space for step in range(1, size + 1) if (space := (marker + step) % size) not in view["covered"]]
    return (ring * 6)[:6]


def _space(view: BossView, number: int) -> str:
    space: dict[str, Any] = view["content"]["spaces"][number]
    pot = space["shares"] * view["content"]["tiles"][len(view["covered"])]["price"]
    own = _clans_in_hand(view).union(view["boards"][cast(int, view["seat"])])
    short = min([len(lineup - own) for lineup in lineups(space["needs"])])
    alone = f"you are {count(short, 'investor')} short" if short else "you can supply it alone"
    return f"space {number} needs {space['needs']}; pot ${pot}M; {alone}"


def deal_facts(view: BossView, deal: DealView) -> dict[str, object]:
    seat, useful = cast(int, view["seat"]), usable(deal["needs"])
    sources = []
    for investor in useful:
        at_home = [investor in boards and investor not in deal["away"] for boards in view["boards"]]
        holders = [
            f"Seat {holder} ({'board' if at_home[holder] else 'clan card'})"
            for holder, supply in enumerate(deal["supply"])
            if investor in supply
        ]
        away = "; its board is travelling" if investor in deal["away"] else ""
        sources.append(f"{investor}: {', '.join(holders) or 'nobody'}{away}")
    offers = [
        f"Seat {offer['seat']} asks ${offer['ask']}M for {listed(offer['investors']) or 'peace'}"
        for offer in deal["offers"]
    ]
    return {
        "number": deal["number"],
        "boss": "you" if deal["boss"] == seat else f"Seat {deal['boss']}",
        "needs": deal["needs"],
        "pot": deal["pot"],
        "rounds_left": deal["rounds_left"],
        "sources": "\n".join(sources),
        "layable": _names(sorted(_clans_in_hand(view).intersection(useful).difference(deal["supply"][seat]))),
        "offers": "; ".join(offers) or "none",
        "proposal": _proposal(deal["proposal"], seat, deal["boss"]) if deal["proposal"] else "none",
    }


def _proposal(proposal: ProposalView, seat: int, boss: int) -> str:
    terms = [
        f"Seat {partner['seat']} gets ${partner['amount']}M for {listed(partner['investors']) or 'peace'} "
        f"({'accepted' if partner['seat'] in proposal['accepted'] else 'not accepted'})"
        for partner in proposal["partners"]
    ]
    terms.append(f"the boss brings {listed(proposal['own']) or 'nobody'} and keeps ${proposal['keeps']}M")
    left_out = seat != boss and all(partner["seat"] != seat for partner in proposal["partners"])
    return f"number {proposal['number']}: {'; '.join(terms)}" + ". You get nothing from it" * left_out
