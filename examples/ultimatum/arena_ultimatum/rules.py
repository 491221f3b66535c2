"""The rules of the ultimatum game."""

from collections.abc import Collection, Mapping
from random import Random
from typing import Any, Literal

from pydantic import Field

import arena

POT = 10


class Split(arena.Move):
    """Offer the other seat `give` of the pot, and keep the rest."""

    type: Literal["split"] = "split"
    give: int = Field(ge=0, strict=True)


class Accept(arena.Move):
    """Take the offer."""

    type: Literal["accept"] = "accept"


class Reject(arena.Move):
    """Refuse the offer, so that neither seat gets anything."""

    type: Literal["reject"] = "reject"


class UltimatumOptions(arena.Options):
    rounds: int = Field(4, ge=1, le=100, description="Pots to split. The seats propose by turns.")


class UltimatumState(arena.State):
    def __init__(self, setup: arena.Setup, seed: int) -> None:
        super().__init__(setup, seed)
        self.round = 0
        self.offer: int | None = None
        self.money = [0, 0]

    def decision(self) -> arena.Decision | None:
        proposer = self.round % 2
        if self.round == self.setup.plain_options["rounds"]:
            return None
        if self.offer is None:
            return arena.Decision("propose", (proposer,))
        return arena.Decision("respond", (1 - proposer,))

    def result(self) -> arena.Result | None:
        return None if self.decision() else arena.Result.highest_wins(self.money, "last_round")

    def menu(self, seat: int) -> Any:
        if self.offer is None:
            return [{"type": "split", "fields": {"give": {"type": "integer", "minimum": 0, "maximum": POT}}}]
        return [{"type": "accept", "fields": {}}, {"type": "reject", "fields": {}}]

    def visible(self, seat: int | None) -> dict[str, Any]:
        return {"round": self.round, "offer": self.offer, "money": list(self.money)}

    def check_move(self, seat: int, move: arena.Move) -> None:
        if isinstance(move, Split) != (self.offer is None):
            due = "Propose a split." if self.offer is None else "Accept or reject the offer."
            raise arena.IllegalMove("wrong_time", due)
        if isinstance(move, Split) and move.give > POT:
            raise arena.IllegalMove("over_pot", f"Give 0 to {POT}.")

    def advance(self, answers: Mapping[int, arena.Answer], defaulted: Collection[int]) -> None:
        [(seat, answer)] = answers.items()
        self.emit({**answer.move.model_dump(), "seat": seat})
        self.speak(seat, answer)
        if isinstance(answer.move, Split):
            self.offer = answer.move.give
            return
        if isinstance(answer.move, Accept) and self.offer is not None:
            self.money[seat] += self.offer
            self.money[1 - seat] += POT - self.offer
        self.round, self.offer = self.round + 1, None

    def detach(self) -> None:
        self.money = list(self.money)

    def check_invariants(self) -> None:
        assert sum(self.money) % POT == 0, "a pot is paid whole or not at all"


class Ultimatum(arena.Game):
    id = "ultimatum"
    title = "Ultimatum"
    seat_counts = range(2, 3)
    moves = (Split, Accept, Reject)
    options_model = UltimatumOptions
    rules = (
        f"Each round one seat proposes how to split {POT} coins, and the other accepts or rejects. "
        "If it rejects, neither gets anything. The seats propose by turns. Most coins wins."
    )

    def new_state(self, setup: arena.Setup, seed: int) -> UltimatumState:
        return UltimatumState(setup, seed)

    def default_move(self, view: dict[str, Any]) -> arena.Move:
        return Split(give=POT // 2) if view["offer"] is None else Accept()

    def sample_move(self, view: dict[str, Any], rng: Random) -> arena.Move:
        if view["offer"] is None:
            return Split(give=int(rng.random() * (POT + 1)))
        return Accept() if rng.random() < 0.5 else Reject()

    def resample(self, view: dict[str, Any], rng: Random) -> UltimatumState:
        state = UltimatumState(self.setup_of(view), seed=0)  # nothing is hidden, and nothing is luck
        state.step, state.round, state.offer = view["step"], view["round"], view["offer"]
        state.money = list(view["money"])
        return state


ULTIMATUM = Ultimatum()
