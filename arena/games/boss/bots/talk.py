"""What the bots say. No line here names a card that is still in hand."""

from random import Random

from arena.engine.answer import Answer, Move
from arena.engine.boss import moves
from arena.engine.boss.view import BossView
from arena.engine.chance import pick
from arena.engine.words import listed
from arena.games.boss.bots.open_deal import Choice

# {who} is the investors that the move names, and {ask} an offer's price.
_PLAIN = {
    "open": (
        "Let's do business.",
        "I'm opening this one. Who's in?",
        "Offers, please.",
        "There's money here.",
    ),
    "offer": ("{who} for {ask}.", "I can bring {who}. Say {ask}?", "You can have {who} for {ask}."),
    "counter": ("Not quite. I need {ask}.", "Make it {ask} and I'm in.", "I want {ask} for {who}."),
    "concede": ("All right, {ask}.", "I'll come down to {ask}.", "Let's say {ask}, then."),
    "undercut": (
        "I'll do {who} for {ask}.",
        "Why pay more? {who} for {ask}.",
        "Take me instead: only {ask}.",
    ),
    "accept": ("Agreed.", "That works for me.", "Count me in.", "You have my word."),
    "reject": ("Not for that.", "That's far too little.", "No. Try again."),
    "propose": ("Here's my split.", "How about this?", "This is what I can pay.", "See if this suits you."),
    "raise": ("I've sweetened it.", "A little more, then.", "Here's a better split."),
    "settle": ("I'll meet your price.", "You named it, I'll pay it.", "Done, on your terms."),
    "alone": ("I can manage this one alone.", "No partners needed.", "I have all I need, thanks."),
    "close": ("Going once, going twice.", "We have a deal.", "Let's sign."),
    "invite": ("Who can fill the gap?", "Any more offers?", "I'm still listening."),
    "abandon": ("No deal, then.", "This isn't going to work.", "I'm walking away."),
    "recruit": ("{who} works for me now.", "Come and join me, {who}.", "I could use {who}."),
    "take_over": ("I'm the boss!", "I'll take it from here.", "New management, everyone."),
    "travel": ("Have a good trip, {who}.", "{who} is leaving. Shall we talk?", "Send a postcard, {who}."),
    "spoil": ("That's too good a deal for you.", "Not so fast. Off you go, {who}.", "I can't allow that."),
    "stop": ("Stop right there.", "Oh no, you don't.", "Not today."),
    "revenge": ("I haven't forgotten.", "That's for last time.", "You had this coming."),
    "threaten": ("Don't forget me.", "Peace has a price.", "A word of warning."),
    "carry_out": ("I did warn you.", "I keep my word, good or bad.", "You should have paid."),
    "buy_peace": ("Something for a quiet life.", "Nobody need get hurt.", "This should keep everyone calm."),
    "betray": ("Did I say yes? I've changed my mind.", "On second thoughts, no.", "You believed me?"),
}
_VOICES = {
    "plain": _PLAIN,
    "blunt": {
        **_PLAIN,
        "open": ("My deal. Keep it cheap.", "Lowest bidder gets in.", "Don't waste my time."),
        "offer": ("{who} will cost you {ask}.", "{ask} for {who}. I'm no charity.", "The price is {ask}."),
        "counter": ("{ask}. You heard me.", "Pay {ask} or find someone else.", "I said {ask}."),
        "concede": ("{ask}, and you're robbing me.", "Fine. {ask}.", "{ask}. Don't push it."),
        "accept": ("It'll do.", "Fine.", "If I must."),
        "reject": ("Is that a joke?", "Don't insult me.", "Keep your crumbs."),
        "propose": ("Be glad of it.", "That's plenty for you.", "My deal, my split."),
    },
    "meek": {
        **_PLAIN,
        "offer": ("Would {ask} be all right for {who}?", "Perhaps {ask} for {who}? I'm flexible."),
        "concede": ("Sorry, is {ask} better?", "I can manage on {ask}.", "{ask}, then. I just want a deal."),
        "accept": ("Thank you!", "Gladly.", "That's kind of you."),
        "propose": ("I hope this suits everyone.", "Tell me if it's too little."),
    },
}
STOCK_PHRASES = {line for voice in _VOICES.values() for lines in voice.values() for line in lines}
_WHISPERED = {"undercut": 0.6, "concede": 0.2}  # how often it is for the boss's ears alone


def spoken(choice: Choice, view: BossView, voice: str, seed: int) -> Answer:
    move, topic = choice
    talk = view["options"]["talk"]
    if not topic or talk == "none":
        return Answer(move)
    rng = Random(seed)
    line = pick(rng, _VOICES[voice][topic])
    if "{" in line:
        line = line.format_map(_blanks(move))
    if talk == "private" and view["deal"] and rng.random() < _WHISPERED.get(topic, 0):
        return Answer(move, line, (view["deal"]["boss"],))
    return Answer(move, line)


def _blanks(move: Move) -> dict[str, object]:
    if isinstance(move, moves.Offer):
        return {"who": listed(move.investors), "ask": move.ask}
    assert isinstance(move, moves.PlayTravel | moves.PlayRecruit)
    return {"who": move.investor}
