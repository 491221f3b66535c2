"""How `fair` and the characters choose: by the outlook after this round's card."""

from collections.abc import Sequence

from arena.engine.furnace import moves
from arena.games.furnace.bots import bargaining
from arena.games.furnace.bots.planner import Option
from arena.games.furnace.bots.situation import Choice, Situation, keeping
from arena.games.furnace.bots.style import Style


def choose(table: Situation, style: Style) -> Choice:
    word = table.word if style.loyal else None
    if table.view["decision"] == "talk":
        return _talk(table, style)
    if table.view["decision"] == "plan":
        action = word["action"] if word else _intention(table, style).action
        return Choice(moves.Plan.model_validate({"action": action}))
    options = table.ways_to_execute()
    # None keeps the word if the seat changed hands after it planned another card.
    best = _favourite(table, style, (word and keeping(options, word["action"], word["buildings"])) or options)
    return execution(table, best, _foes(table, style))


def execution(table: Situation, option: Option, foes: frozenset[int] = frozenset()) -> Choice:
    later = range(table.seat + 1, table.view["seats"])
    gone = {sale["building"] for sale in table.view["sold"]}
    if table.named_by(foes.intersection(later)).intersection(option.buildings):
        return Choice(option.move(), "revenge")
    if table.word and table.word["outcome"] == "broken":
        return Choice(option.move(), "betray")
    if option.action == "buy" and gone & table.named_by([table.seat]):
        return Choice(option.move(), "blocked")
    if table.named_by(later).intersection(option.buildings):
        return Choice(option.move(), "snatch")
    return Choice(option.move(), f"did_{option.action}" if option.names else "")


def _foes(table: Situation, style: Style) -> frozenset[int]:
    return table.word_breakers - {table.seat} if style.grudges else frozenset()


def _favourite(table: Situation, style: Style, options: Sequence[Option]) -> Option:
    later = frozenset(range(table.seat + 1, table.view["seats"]))
    named = table.named_by(later & _foes(table, style) if style.grudges else later)
    return max(
        options, key=lambda option: option.value + style.spite * len(named.intersection(option.buildings))
    )


def _intention(table: Situation, style: Style) -> Option:
    """It opens by naming what it would like; after that it allows for the seats that buy before it."""
    opening = table.view["talk"] == 1 and not table.last_talk
    return _favourite(table, style, table.options(table.row if opening else table.rows[table.seat]))


def announcement(table: Situation, option: Option) -> Choice | None:
    """None if there is nothing new to say, or no way to say it."""
    word = table.word
    if table.view["options"]["talk"] == "none":
        return None
    if word and (word["action"], sorted(word["buildings"])) == (option.action, sorted(option.buildings)):
        return None
    yields = table.named_by([table.seat]).difference(option.buildings) & table.named_by(table.others)
    move = moves.Announce.model_validate({"action": option.action, "buildings": option.buildings})
    return Choice(move, "yield" if yields else f"will_{option.action}")


def _bluff(table: Situation, meant: Option) -> Option:
    """The most believable other card: a purchase if it can be, to warn later seats off."""
    others = [option for option in table.options(table.row) if option.action != meant.action]
    return next((option for option in others if option.buildings), others[0])


def _talk(table: Situation, style: Style) -> Choice:
    foes = _foes(table, style)
    meant = _intention(table, style)
    news = announcement(table, _bluff(table, meant) if style.bluffs else meant)
    offers = [(terms, swap) for terms, swap in bargaining.received(table) if terms["seat"] not in foes]
    for terms, swap in offers:
        if swap and bargaining.acceptable(swap, style):
            if style.loyal and bargaining.spoils_its_word(table, swap):
                continue
            # An earlier seat's answer comes first, and may use up the same goods.
            if not table.last_talk and any(seat < table.seat for seat in bargaining.awaited(table)):
                return news or Choice(moves.Pass())
            return Choice(moves.Accept(proposal=terms["proposal"]), "accept")
    if bargaining.may_propose(table):
        for terms, _ in offers:
            prices = bargaining.price_list(table, [terms["seat"]], bargaining.reversed_pair(terms))
            if counter := bargaining.asking_price(table, prices, style):
                return Choice(counter.move(), "counter")
        if not offers and not bargaining.awaited(table):
            prices = bargaining.price_list(table, [seat for seat in table.others if seat not in foes])
            if opening := bargaining.asking_price(table, prices, style):
                return Choice(opening.move(), "propose")
    return refusal_or(table, news, foes)


def refusal_or(table: Situation, news: Choice | None, foes: frozenset[int] = frozenset()) -> Choice:
    """Refuse a proposal that still stands, unless this is the last chance to correct an announcement."""
    standing = [terms for terms in table.view["proposals"] if terms["partner"] == table.seat]
    if standing and not (news and table.word and table.last_talk):
        topic = "shun" if standing[0]["seat"] in foes else "reject"
        return Choice(moves.Reject(proposal=standing[0]["proposal"]), topic)
    return news or Choice(moves.Pass())
