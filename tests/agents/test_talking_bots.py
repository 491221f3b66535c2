import pytest

from tests.support.matches import play


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_in_whole_games_the_diplomat_keeps_its_promises_and_the_liar_breaks_some(game):
    outcomes, sources = {"diplomat": set(), "liar": set()}, set()
    table = ["diplomat", "liar", "diplomat", "diplomat"]
    for seed in (7, 12) if game == "boss" else range(8):  # seeds on which a promise gets in its way
        transcript = play(game, table, seed)
        sources |= {move["source"] for move in transcript.of("move")}
        for event, _ in transcript.events():
            if event["type"] == "pledge_settled":
                outcomes[table[event["seat"]]].add(event["outcome"])
    assert sources == {"agent", "standing"}
    assert "kept" in outcomes["diplomat"] and not outcomes["diplomat"] & {"broken", "false"}
    assert "broken" in outcomes["liar"]


@pytest.mark.parametrize("game", ["boss", "furnace"])
@pytest.mark.parametrize("options", [{"pledges": False}, {"talk": "none"}, {"talk": "public"}])
def test_they_play_legally_at_tables_with_less_talk(game, options):
    short = {"deals": 5} if game == "boss" else {"trading": True}
    transcript = play(game, ["diplomat", "liar", "liar"], options=options | short)
    assert "fallback" not in {move["source"] for move in transcript.of("move")}
