"""A small study's file, and a scripted participant."""

from arena.web.host_config import HostConfig
from arena.web.study.file import load_design
from tests.support.tables import Client, open_hall

KEYS = """
title = "A test"
game = "furnace"
consent = "You **agree**."
window_seconds = 0.01
pace_seconds = 0
"""
TABLES = """
[options]
rounds = 1
talk_rounds = 1

[conditions.talk]

[conditions.silent]
options = { talk = "none" }

[[survey]]
id = "fun"
type = "scale"
text = "Was it fun?"

[[survey]]
id = "why"
type = "text"
text = "Why?"
optional = true
"""


def study_file(folder, keys='opponents = ["fair"]\nparticipants = 9', tables=TABLES):
    path = folder / "study.toml"
    path.write_text(f"{KEYS}{keys}\n{tables}", encoding="utf-8")
    return path


def open_study(path):
    return open_hall(path.parent / "run", design=load_design(path, HostConfig()))


class Visitor(Client):
    def __init__(self, http, key, external_id=None, **who):
        super().__init__(http, key)
        self.who = {"link": {"id": external_id}} if external_id else who

    @classmethod
    async def of(cls, hall, external_id=None, **who):
        return cls(hall.http, (await hall.read("/api/study"))["url"].rpartition("/")[2], external_id, **who)

    async def send(self, step="", **body):
        return await self.post(f"/api/visit{step}", {**self.who, **body})

    async def page(self, step="", **body):
        answer = await self.send(step, **body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    async def seat(self):
        return Client(self.http, (await self.page("/consent"))["token"])
