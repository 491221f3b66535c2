"""What the bots say. Nothing is said with a plan, which must stay secret."""

from random import Random

from arena.engine.answer import Answer
from arena.engine.chance import pick
from arena.engine.furnace import moves
from arena.engine.furnace.content import title_of
from arena.engine.furnace.stock import goods_in_words
from arena.engine.words import listed
from arena.games.furnace.bots.situation import Choice, Situation

# An empty line is silence. Purchases fill in {what}, and proposals {give} and {take}.
_PLAIN = {
    "will_extract": ("I'm off to the mines.", "I'll dig this round.", "Nothing in the row for me.", ""),
    "will_trade": ("I'm going to market.", "Time to do some trading.", ""),
    "will_produce": ("I'm lighting the fires.", "My works will be busy.", ""),
    "will_buy": ("I have my eye on {what}.", "I'm going for {what}.", "Please leave me {what}."),
    "yield": ("No point in both of us chasing it.", "Take it, then. I'll change my plan.", "It's yours."),
    "propose": (
        "{give} for {take}?",
        "I could use {take}. Would {give} do?",
        "We both gain: {give} for {take}.",
    ),
    "counter": ("Not quite. {give} for {take}?", "Make it {take}, and you get {give}."),
    "accept": ("Agreed.", "That works for me.", "Done."),
    "reject": ("Not at that price.", "No, thank you.", "That does too little for me."),
    "shun": ("I don't deal with those who break their word.", "Not with you."),
    "did_extract": ("", "", "", "A good day's digging."),
    "did_trade": ("", "", "Good prices today."),
    "did_produce": ("", "", "Full steam ahead."),
    "did_buy": ("", "", "{what} will do nicely."),
    "blocked": ("I wanted that one.", "Beaten to it.", "So much for my plan."),
    "snatch": ("Sorry, I need it too.", "First come, first served."),
    "revenge": ("That's for breaking your word.", "I haven't forgotten."),
    "betray": ("I changed my mind.", "You believed me?", "Plans change."),
}
_VOICES = {
    "plain": _PLAIN,
    "blunt": {
        **_PLAIN,
        "will_buy": ("Hands off {what}.", "I'm taking {what}. Look elsewhere."),
        "yield": ("Keep it. I have better plans.", "It was overpriced anyway."),
        "propose": ("{give} for {take}. Take it or leave it.", "I want {take}. You get {give}."),
        "counter": ("No. {give} for {take}.", "My terms: {take}, for {give}."),
        "accept": ("It'll do.", "Fine."),
        "reject": ("Is that a joke?", "Don't waste my time."),
        "snatch": ("Too slow.", "You shouldn't have told me."),
    },
    "meek": {
        **_PLAIN,
        "will_buy": ("Would anyone mind if I bought {what}?", "I was hoping for {what}."),
        "yield": ("Oh, you have it. I'll manage.", "After you."),
        "propose": ("Could you spare {take}? I'd give {give}.", "Is {give} enough for {take}?"),
        "accept": ("Thank you!", "Gladly."),
        "reject": ("I'm sorry, I can't.", "I wish I could."),
    },
}
STOCK_PHRASES = {line for voice in _VOICES.values() for lines in voice.values() for line in lines}
_WHISPERED = 0.5  # of its proposals, where the table allows it


def spoken(choice: Choice, table: Situation, voice: str) -> Answer:
    move, topic = choice
    talk = table.view["options"]["talk"]
    if not topic or talk == "none":
        return Answer(move)
    rng = Random(table.seed)
    line = pick(rng, _VOICES[voice][topic])
    if isinstance(move, moves.Announce | moves.Buy):
        line = line.format(what=listed([title_of(name) for name in move.buildings]) or "a building")
    elif isinstance(move, moves.ProposeTrade):
        line = line.format(
            give=goods_in_words(move.give.model_dump()), take=goods_in_words(move.take.model_dump())
        )
        if talk == "private" and rng.random() < _WHISPERED:
            return Answer(move, line, (move.seat,))
    return Answer(move, line)
