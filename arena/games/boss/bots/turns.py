"""A bot's own turn: build a hand, and open a deal once it would pay more than drawing."""

from arena.engine.boss import moves
from arena.engine.boss.content import CLAN, HAND_LIMIT, WILD_TRAVEL
from arena.engine.boss.view import BossView
from arena.games.boss.bots.card_value import late_share
from arena.games.boss.bots.cards import recruit
from arena.games.boss.bots.lineups import investors_needed, shortfall, with_clans
from arena.games.boss.bots.open_deal import Choice
from arena.games.boss.bots.style import Style
from arena.games.boss.seen import deal_on

OPEN_DEAL, ROLL, DRAW = moves.OpenDeal(), moves.Roll(), moves.Draw()

_CLAN_CARD_TURNS_UP = 0.5  # the chance that somebody can stand in for an investor whose board nobody holds
_FULL_HAND_GAIN = 0.45  # of a whole draw: a full hand still gets better cards, and recruit sets to play
_KEEP_FIRST = {"boss": 5, "stop": 4, **dict.fromkeys(CLAN.values(), 3), WILD_TRAVEL: 2, "recruit": 2}


def take_turn(view: BossView, style: Style) -> Choice:
    if _worth_opening(view, style):
        return OPEN_DEAL, "open"
    return (ROLL if view["decision"] == "turn" else DRAW), ""


def _worth_opening(view: BossView, style: Style) -> bool:
    hand = view["hand"] or []
    needs, pot = deal_on(view, view["marker"])
    share = pot / (investors_needed(needs) + 1)
    able = with_clans(frozenset(view["boards"][view["seat"] or 0]), hand)
    unseen = shortfall(needs, able.union(*view["boards"]))
    takings = (pot - share * shortfall(needs, able)) * _CLAN_CARD_TURNS_UP**unseen
    if view["decision"] == "turn" and takings < 2.5 * share:
        return False  # the die will probably find a better space
    if not (view["deck"] or view["discards"]) or view["idle_turns"] >= _longest_wait(view):
        return unseen <= 1
    room = gain_of_drawing(len(hand))
    return bool(takings >= max(share, style.patience * room * late_share(view, share)))


def _longest_wait(view: BossView) -> int:
    """Turns without a deal after which any deal will do, so that the game does not end for want of one."""
    return int(min(3 * view["seats"], view["options"]["max_idle_turns"] - 2))


def trim_hand(view: BossView) -> Choice:
    return recruit(view) or (moves.Discard.model_validate({"cards": worst_cards(view["hand"] or [])}), "")


def worst_cards(hand: list[str]) -> list[str]:
    """The cards to discard from a hand that is over the limit."""
    worst_first = sorted(hand, key=lambda card: _KEEP_FIRST.get(card, 1) - hand.count(card) / 2)
    return worst_first[: len(hand) - HAND_LIMIT]


def gain_of_drawing(cards_held: int) -> float:
    """What a draw brings a hand of this size, as a share of what it brings an empty one."""
    return min(1, max(_FULL_HAND_GAIN, (HAND_LIMIT - cards_held) / (HAND_LIMIT / 2)))
