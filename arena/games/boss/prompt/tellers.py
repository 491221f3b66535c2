"""The events that a model is told otherwise than people: with the ids of its moves, and deals as opened."""

from collections.abc import Mapping, Sequence

from arena.games.boss.story import LAPSES, cards_in_words, payouts_in_words, space_in_words
from arena.story.tell import Line, Teller


def card_ids(cards: Sequence[str]) -> str:
    return cards_in_words(cards, str)


TELLERS: Mapping[str, Teller] = {
    "cards_seen": lambda e, n: Line(f"{n[e['seat']]} gets {card_ids(e['cards'])}."),
    "discarded": lambda e, n: Line(f"{n[e['seat']]} discards {card_ids(e['cards'])}."),
    "deal_opened": lambda e, n: Line(f"{n[e['seat']]} opens deal {e['deal']} on {space_in_words(e)}."),
    "withdrew": lambda e, n: Line(f"{n[e['seat']]} withdraws its offer and any acceptance."),
    "lapsed": lambda e, n: Line(f"{n[e['seat']]}'s {e['move']} lapses: {LAPSES[e['reason']]}."),
    "deal_done": lambda e, n: Line(f"Deal {e['deal']} is done: {payouts_in_words(e, n)}."),
    "deal_failed": lambda e, n: Line(f"{n[e['seat']]} abandons deal {e['deal']}. Nobody is paid."),
}
