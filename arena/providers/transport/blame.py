"""Telling a reply that is the model's own from one that its server spoiled."""

from arena.providers.model import Model
from arena.providers.types import Fault, FaultKind, Reply

_NEARLY_ALL = 0.9  # of the output limit: servers count a few tokens differently
_FEWEST_CHARACTERS_A_TOKEN = 2


def vet(model: Model, reply: Reply) -> None:
    """Mend the reply, or raise `Fault` if the model is not to be judged by it."""
    written, text, reasoning = reply.usage["output"], reply.text.strip(), reply.reasoning.strip()
    nothing_written = (
        not written if reply.ending == "finished" else reply.ending == "cut_off" and written == 0
    )
    if nothing_written and not (text or reasoning):
        raise _billed(reply, "outage", "an empty reply, with no tokens written")
    if reply.out_of_tokens and written:
        uncounted = (len(text) + len(reasoning)) / _FEWEST_CHARACTERS_A_TOKEN  # some leave reasoning out
        if max(written, uncounted if reasoning else 0) < model.max_tokens * _NEARLY_ALL:
            raise _billed(
                reply,
                "crowded" if model.local and not model.preset.own_contexts else "context",
                f"the context was full after {written:,} of {model.max_tokens:,} output tokens",
                f"{model.larger_context}, or lower max_tokens",
            )
    if reply.ending == "finished" and not text and reasoning.endswith(("}", "```")):
        # A server's reasoning parser files everything so when the model never closes its thoughts.
        reply.text, reply.reasoning, reply.from_reasoning = reply.reasoning, "", True


def _billed(reply: Reply, kind: FaultKind, summary: str, mend: str = "") -> Fault:
    return Fault(kind, summary, refused=False, usage=reply.usage, cost=reply.cost, mend=mend)
