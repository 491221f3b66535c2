"""What follows from a seat's view, for the bots, the prompt, the review and the terminal."""

from arena.engine.boss.view import BossView, PartnerView, ProposalView


def part_in(proposal: ProposalView | None, seat: int | None) -> PartnerView | None:
    """What a proposal asks of a seat and pays it, or None if the seat is no partner in one."""
    for partner in proposal["partners"] if proposal else ():
        if partner["seat"] == seat:
            return partner
    return None


def payouts(proposal: ProposalView, boss: int) -> dict[int, int]:
    """By seat, the boss first."""
    return {boss: proposal["keeps"], **{each["seat"]: each["amount"] for each in proposal["partners"]}}


def deal_on(view: BossView, space: int) -> tuple[str, int]:
    """The needs and the pot of a deal that opened on this space now."""
    printed, tile = view["content"]["spaces"][space], view["content"]["tiles"][len(view["covered"])]
    return printed["needs"], printed["shares"] * tile["price"]


def spaces_ahead(view: BossView) -> list[int]:
    """The uncovered spaces, clockwise from the marker's, which comes last."""
    marker, size = view["marker"], len(view["content"]["spaces"])
    return [space for step in range(1, size + 1) if (space := (marker + step) % size) not in view["covered"]]
