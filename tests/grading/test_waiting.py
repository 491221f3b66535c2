"""What a standing order passes up is the player's own choice."""

import pytest

import arena
from arena.engine.menu import move_types

GAMES = [("boss", {"deals": 2}), ("furnace", {"rounds": 2, "trading": True, "talk_rounds": 3})]


class Passes:
    """Passes wherever it can, and says a word with each other move."""

    def __init__(self, wait):
        self.wait = wait

    def act(self, observation):
        view = observation.view
        if "pass" in move_types(view["menu"]):
            return {"move": {"type": "pass"}, "wait": self.wait}
        return {"move": arena.find_game(view["game"]).default_move(view), "say": "Hello."}


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_passing_and_waiting_give_the_same_grades_and_metrics(tmp_path, game, options):
    def figures(wait):
        path = tmp_path / f"{wait}.jsonl"
        match = arena.play(game, [Passes(wait), "fair", "greedy"], seed=4, options=options, out=path)
        graded = arena.grade(path, effort=1)["players"]
        metrics = arena.score(path, metrics=True)["tables"][0]["metrics"]
        of_play = [each for each in metrics["measures"] if each["per"] != "decisions"]  # not of its replies
        waited = any(move["source"] == "standing" for move in match.of("move") if move["seat"] == 0)
        moves = {(move["step"], move["seat"]): move["move"] for move in match.of("move")}
        return waited, moves, graded, metrics["curves"], of_play

    (passer_waited, *passing), (waiter_waited, *waiting) = figures(None), figures("deal")
    assert waiter_waited and not passer_waited
    assert passing == waiting and "speech_rate" in [each["key"] for each in passing[-1]]
