"""Telling a reply that is the model's own from one that its server spoiled."""

from arena.providers.model import Model
from arena.providers.types import Reply

_NEARLY_ALL = 0.9  # of the output limit: servers count a few tokens differently
_FEWEST_CHARACTERS_A_TOKEN = 2


def vet(model: Model, reply: Reply) -> None:
    """Mend the reply, or raise `Fault` if the model is not to be judged by it."""
    written, text, reasoning = reply.usage["output"], reply.text.strip(), reply.reasoning.strip()
    nothing_written = (
        not written if reply.ending == "finished" else reply.ending == "cut_off" and written == 0
    )
    if nothing_written and not (text or reasoning):
        raise reply.fault("outage", "an empty reply, with no tokens written")
    if reply.out_of_tokens and written:
        uncounted = (len(text) + len(reasoning)) / _FEWEST_CHARACTERS_A_TOKEN  # some leave reasoning out
        if max(written, uncounted if reasoning else 0) < model.max_tokens * _NEARLY_ALL:
            raise reply.fault(
                "crowded" if model.local and not model.preset.own_contexts else "context",
                f"the context was full after {written:,} of {model.max_tokens:,} output tokens",
                mend=f"{model.larger_context}, or lower max_tokens",
            )
    if reply.ending == "finished" and reply.answer() != reply.text:
        reply.text, reply.reasoning, reply.from_reasoning = reply.reasoning, "", True
