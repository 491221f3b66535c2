"""Tables and text for a LaTeX paper. Whatever a player is called, its name is set as text."""

from arena.analysis.ratings.wording import Grid
from arena.support.text import one_line

_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},  # after the end of a row, these would be its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "·": r"$\cdot$",
        "→": r"$\rightarrow$",
    }
)


def latex_text(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def latex_table(grid: Grid, caption: str) -> str:
    """A floating table, which needs the package `booktabs`."""
    head, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in (grid.head, *grid.rows))
    columns = "l" * grid.labels + "r" * (len(grid.head) - grid.labels)
    opening = [r"\begin{table}", r"\centering", rf"\caption{{{latex_text(caption)}}}"]
    body = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*opening, *body, r"\end{tabular}", r"\end{table}", ""])
