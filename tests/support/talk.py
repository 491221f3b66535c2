"""Short matches in which given things are said."""

import arena
from arena.agents.scripted import bots_of


class Speaker:
    """Plays as `fair` does. At its first table rounds it says its lines: words, or words and listeners."""

    def __init__(self, *lines, name="Speaker"):
        self.lines, self.name = list(lines), name

    def act(self, observation):
        answer = {"move": bots_of("boss")["fair"].act(observation).move.model_dump()}
        if self.lines and observation.view["decision"] == "table":
            line = self.lines.pop(0)
            answer["say"], answer["to"] = (line, []) if isinstance(line, str) else line
        return answer


def talk(path, *speakers, seed=1):
    """Seat 0 opens the first deal, and the speakers sit after it."""
    seats = [Speaker(name="Xanthe"), *speakers, *[Speaker()] * (3 - len(speakers))]
    arena.play("boss", seats, seed=seed, options={"deals": 2}, out=path)
    return path
