"""The PettingZoo environment, behind a check that its extra is installed."""

from collections.abc import Mapping
from typing import Any

from arena.errors import require_extra
from arena.registry import find_game


def pettingzoo_env(game: str, seats: int, options: Mapping[str, Any] | None = None, **settings: Any) -> Any:
    """The game as a PettingZoo `AECEnv`, with text observations and JSON moves. Needs the `rl` extra.

    `settings` are those of a model player that shape its messages, such as `retries` and `persona`.
    """
    require_extra("rl", "pettingzoo", "The PettingZoo environment")
    from arena.rl.aec_env import GameEnv
    from arena.rl.replies import policy_settings

    setup = find_game(game).setup(seats, options)
    return GameEnv(setup, policy_settings({"retries": 0, **settings}, "pettingzoo_env"))
