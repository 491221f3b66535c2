"""Runs in the peers' environment: steps a CPU second of TextArena's SimpleNegotiation, played by a script."""

import json
import sys
import time

import textarena

ACTIONS = ["Here is my offer. [Offer: 1 Wheat -> 1 Wood]", "That will do. [Accept]"]

# One for each game, since its wrappers keep the history of earlier ones. Making them is not timed.
envs = [textarena.make("SimpleNegotiation-v0") for _ in range(int(sys.argv[1]))]
steps, started = 0, time.process_time()
for seed in range(len(envs)):
    env = envs.pop()
    env.reset(num_players=2, seed=seed)
    done = False
    while not done:
        seat, _observation = env.get_observation()
        done, _info = env.step(action=ACTIONS[seat])
        steps += 1
    assert not any(info["invalid_move"] for info in env.close()[1].values())
print(json.dumps({"count": steps, "cpu": time.process_time() - started}))
