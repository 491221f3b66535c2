"""People at a real pseudo-terminal."""

import os
import re
import sys
from random import Random

import pytest

import arena
from arena.games.boss.story import cards_in_words
from tests.support.matches import ARENA

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows has no pseudo-terminals of this kind"
)

PROMPT = r" > (\x1b\[0m)?$"
GETS_CARDS = r" gets (?:\d x )?(?:boss|clan|recruit|stop|travel|wild)"
WIPE = "\x1b[3J"


class Sitting:
    def __init__(self, folder, *arguments, columns=200):
        self.path = folder / "match.jsonl"
        out = ["--out", self.path.name] if arguments[0] == "play" else [self.path.name]
        env = {**os.environ, "COLUMNS": str(columns)}
        self.process = pexpect.spawn(
            ARENA[0], [*ARENA[1:], *arguments, *out], cwd=folder, env=env, encoding="utf-8", timeout=120
        )
        self.process.delaybeforesend = None
        self.shown = ""
        self.read()

    def read(self):
        self.over = self.process.expect([PROMPT, pexpect.EOF]) == 1
        self.screen = re.sub(r"\x1b\[[\d;]*m", "", self.process.before)
        self.shown += self.screen
        assert "Traceback" not in self.screen
        if self.over:
            self.process.close()
        return self.screen

    def type(self, *entries):
        for entry in entries:
            self.process.sendline(entry)
            self.read()
        return self.screen

    def play_at_random(self, rng):
        """Answers from the screen alone, as someone would who has not read the rules and tries everything."""
        tried = set()
        while not self.over:
            question = self.screen.splitlines()[-1]
            options = re.findall(r"^ +(\d+)  (\S+ ?\w*)", self.screen.rpartition("╯")[2], re.MULTILINE)
            if limits := re.search(r"\((\d+) to (\d+)", question):
                self.type(str(rng.randint(int(limits[1]), min(int(limits[2]), int(limits[1]) + 3))))
            elif seats := re.search(r"type your seat \((.*)\)", question):
                self.type(rng.choice(["", "", *seats[1].split(", ")]))
            elif "your move" in question or "(numbers" in question:
                number, label = next((each for each in options if each[1] not in tried), rng.choice(options))
                tried.add(label)
                self.type(number)
            else:
                self.type("")
        assert self.process.exitstatus == 0
        arena.verify(self.path)
        return arena.load(self.path)


@pytest.mark.parametrize(
    ("game", "option", "moves"),
    [
        ("boss", "deals=3", {"offer", "propose"}),
        ("furnace", "trading=true", {"plan", "announce", "propose_trade"}),
    ],
)
def test_a_person_plays_a_whole_game_from_menus(tmp_path, game, option, moves):
    sitting = Sitting(
        tmp_path, "play", game, "-p", "human", "-p", "fair", "-p", "random", "--seed", "3", "--set", option
    )
    own = [move for move in sitting.play_at_random(Random(2)).of("move") if move["seat"] == 0]
    assert {move["source"] for move in own} == {"agent"}
    assert moves <= {move["move"]["type"] for move in own}
    assert "Rank" in sitting.screen and not re.search(rf"\([12]\){GETS_CARDS}", sitting.shown)


def test_wrong_entries_ask_again_help_is_one_key_away_and_quitting_can_be_resumed(tmp_path):
    sitting = Sitting(tmp_path, "play", "furnace", "-p", "human", "-p", "fair", "--set", "rounds=1")
    assert all("Type the number of a move" in sitting.type(entry) for entry in ("99", "", "[/bold]", "-1"))
    assert "highest score wins" in sitting.type("?")
    assert "Hint: Say nothing" in sitting.type("H")
    assert "workers" in sitting.type("r")
    sitting.type("", "s", "Hello, all", "w", "1", "just us", "n", "my plan", "1", "b")
    assert 'Your note: "my plan"' in sitting.type("2")
    assert "arena resume match.jsonl" in sitting.type("q") and sitting.process.exitstatus == 1
    transcript = Sitting(tmp_path, "resume").play_at_random(Random(1))
    assert [(chat["say"], chat["to"]) for chat in transcript.of("chat")] == [
        ("Hello, all", []),
        ("just us", [1]),
    ]


@pytest.mark.parametrize("key", ["c", "d"])
def test_ctrl_c_and_ctrl_d_leave_a_match_to_resume(tmp_path, key):
    sitting = Sitting(tmp_path, "play", "furnace", "-p", "human", "-p", "fair")
    sitting.process.sendcontrol(key)
    assert "arena resume match.jsonl" in sitting.read() and sitting.process.exitstatus == 1
    arena.verify(sitting.path)


def test_people_who_share_a_terminal_never_see_each_others_cards_nor_who_could_react(tmp_path):
    players = ["-p", "Ann=human", "-p", "Bo=human", "-p", "fair"]
    sitting = Sitting(tmp_path, "play", "boss", *players, "--seed", "3", "--set", "deals=2")
    transcript = sitting.play_at_random(Random(2))
    hands = [
        cards_in_words(event["cards"]) for event, _ in transcript.events() if event["type"] == "cards_seen"
    ]
    assert hands[0] in sitting.shown and hands[1] in sitting.shown and hands[2] not in sitting.shown
    for screen in sitting.shown.partition("Transcript: ")[0].split(WIPE):  # the review shows both hands
        owners = set(re.findall(rf"(Ann|Bo) \(\d\)(?: ← you|{GETS_CARDS})", screen))
        shared = "Pass the keyboard" in screen or "type your seat" in screen
        assert len(owners) <= (0 if shared else 1)
    windows = sum(event["type"] in ("attacked", "last_call") for event, _ in transcript.events())
    assert len(re.findall(r"If nobody does, Enter\r?\n", sitting.shown.replace(" > ", ""))) == windows


def test_neither_a_spare_enter_nor_quitting_shows_the_next_persons_screen(tmp_path):
    sitting = Sitting(tmp_path, "play", "furnace", "-p", "Ann=human", "-p", "Bo=human")
    assert "Ann (0) ← you" in sitting.type("")
    assert "Pass the keyboard to Bo" in sitting.type("2\n")
    assert "arena resume" in sitting.type("Quit")
    assert "Bo (1) ← you" not in sitting.shown


def test_a_narrow_screen_cuts_no_word_and_a_keys_word_works_like_the_key(tmp_path):
    sitting = Sitting(tmp_path, "play", "furnace", "-p", "human", "-p", "fair", columns=60)
    assert all(words in sitting.screen for words in ("Buildings", "Announced", "n note"))
    assert "highest score wins" in sitting.type("help")
    assert "arena resume" in sitting.type("quit")


def test_a_person_pledges_sees_the_record_and_sits_out_the_talk(tmp_path):
    options = ["--set", "rounds=2", "--set", "talk_rounds=3"]
    sitting = Sitting(tmp_path, "play", "furnace", "-p", "human", "-p", "diplomat", "--seed", "1", *options)
    assert "Bots cannot read free text" in sitting.type("s", "Hello")
    assert "To the table: I will not buy" in sitting.type("p", "1", "")
    assert "Open: I will not buy" in sitting.type("z", "2")
    assert "z wait" not in sitting.screen
    transcript = sitting.play_at_random(Random(1))
    own = [move["source"] for move in transcript.of("move") if move["seat"] == 0]
    assert own[:4] == ["agent", "standing", "standing", "agent"]
    assert re.search(r"human \(0\)'s word +1 (kept|broken)", sitting.shown)


def test_a_person_who_is_boss_sets_a_limit_for_any_partner(tmp_path):
    sitting = Sitting(tmp_path, "play", "boss", "-p", "human", "-p", "fair", "-p", "fair", "--seed", "2")
    sitting.type("1")
    assert "To the table: In this deal I pay no partner more than $2M." in sitting.type(
        "p", "4", "2", "1", ""
    )
    sitting.type("quit")
