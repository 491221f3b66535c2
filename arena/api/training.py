"""The functions that make environments for training."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.registry import find_game

if TYPE_CHECKING:
    from arena.rl.training_env import TrainingEnv


def pettingzoo_env(game: str, seats: int, options: Mapping[str, Any] | None = None, **settings: Any) -> Any:
    """The game as a PettingZoo `AECEnv`, with text observations and JSON moves. Needs the `rl` extra.

    `settings` are those of a model player that shape its messages, such as `retries` and `persona`.
    """
    from arena.errors import require_extra

    require_extra("rl", "pettingzoo", "The PettingZoo environment")
    from arena.rl.aec_env import GameEnv
    from arena.rl.replies import policy_settings

    setup = find_game(game).setup(seats, options)
    return GameEnv(setup, policy_settings({"retries": 0, **settings}, "pettingzoo_env"))


def training_env(
    game: str,
    opponents: Sequence[str | Mapping[str, Any]] | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    suite: str | None = None,
    reward: str = "result",
    penalty: float = 1.0,
    **settings: Any,
) -> "TrainingEnv":
    """One learner at single positions, whose reward is the mark, or in whole games against `opponents`.

    A game's `reward` is `result` or `grade`, in placing. Each reply with no legal move costs `penalty`.
    `settings` are as for `pettingzoo_env`. `suite` names another stream of positions; no bench has any.
    """
    from arena.rl.training_env import new_training_env

    return new_training_env(game, opponents, options, suite, reward, penalty, settings)
