from arena.agents.scripted import Bot

BOTS: dict[str, Bot] = {}
