import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.engine.errors import InputError
from arena.record.prompts import PromptPacker, all_prompts, prompt_of, shared_length
from arena.record.transcript import Transcript

TEXTS = st.lists(st.sampled_from(["a" * 30, "é" * 30, "🙂\n"]), max_size=5).map("".join)
PROMPTS = st.lists(TEXTS.map(lambda text: {"role": "user", "content": text}), min_size=1, max_size=3)
QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def stored(packer, number, seat, messages):
    return {
        "record": "request",
        "id": number,
        "step": 0,
        "seat": seat,
        "prompt": packer.pack(number, seat, messages),
    }


@QUICK
@given(TEXTS, TEXTS)
def test_the_shared_length_is_that_of_the_common_prefix(first, second):
    lengths = range(min(len(first), len(second)) + 1)
    assert shared_length(first, second) == max(n for n in lengths if first[:n] == second[:n])


@QUICK
@given(st.lists(st.tuples(st.integers(0, 2), PROMPTS), max_size=8))
def test_prompts_come_back_exactly_and_are_stored_alike_after_any_resume(sent):
    unbroken, records = PromptPacker(), []
    for number, (seat, messages) in enumerate(sent):
        record = stored(unbroken, number, seat, messages)
        assert stored(PromptPacker(records), number, seat, messages) == record
        records.append(record)
    assert [messages for _, messages in all_prompts(records)] == [messages for _, messages in sent]


def test_a_steady_prefix_is_stored_once_for_all_seats():
    packer, rules = PromptPacker(), "The rules. " * 10
    records = [stored(packer, n, n % 2, [{"role": "user", "content": f"{rules}{n}"}]) for n in range(4)]
    assert str(records).count(rules) == 1
    assert prompt_of(Transcript(records), records[3]) == [{"role": "user", "content": f"{rules}3"}]


@pytest.mark.parametrize("prompt", [None, "text", [{"role": "user", "content": "", "like": 9, "keep": 1}]])
def test_a_damaged_prompt_is_named(prompt):
    with pytest.raises(InputError, match=r"request 4 is damaged"):
        list(all_prompts([{"record": "request", "id": 4, "step": 2, "prompt": prompt}]))
