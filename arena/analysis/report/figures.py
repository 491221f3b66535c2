"""The report's plots as SVG and PDF files, for a paper."""

import json
import textwrap
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from arena.analysis.report.charts import PALETTE, Axis, Chart, Dots, Heat, Lines, Mark, Scatter, n_of
from arena.analysis.report.sections import slug
from arena.support.files import replacing

_BASE_FONT = "DejaVu Sans"  # comes with matplotlib
_MUTED = "#5d6779"
_MARKERS = "osD^vP<X>"  # so that lines can be told apart in a grey print
_HEAT = LinearSegmentedColormap.from_list("heat", [PALETTE[1], "#f4f5f8", PALETTE[0]])
_NO_DATES: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # `$x$` in a name is text
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#b6bcc8",
    "axes.axisbelow": True,
    "grid.color": "#e6e8ee",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}


def write_figures(
    sections: Sequence[tuple[str, str, list[Chart]]], folder: Path
) -> tuple[list[Path], list[str]]:
    """Draw each section's charts, given with its key and title. Returns the files, and any warnings."""
    fonts, missing = _fonts_for(set(json.dumps(sections, default=vars, ensure_ascii=False)))
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    # Publishers want TrueType in a PDF, but a fallback font may be of a kind that only Type 3 can carry.
    lettering: dict[Any, Any] = {
        "font.family": [*fonts, "sans-serif"],
        "pdf.fonttype": 3 if fonts[1:] else 42,
    }
    with matplotlib.rc_context({**_STYLE, **lettering}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for key, title, charts in sections:
            for chart in charts:
                figure = _figure(chart, title)
                for suffix, metadata in _NO_DATES.items():
                    files.append(folder / f"{key}-{slug(chart.key)}.{suffix}")
                    with replacing(files[-1]) as file:
                        figure.savefig(file, format=suffix, metadata=metadata, bbox_inches="tight")
    lacking = (
        f"No installed font has {' '.join(sorted(missing)[:10])}, so the PDFs show boxes there; use the SVGs."
    )
    return files, [lacking] if missing else []


def _fonts_for(characters: set[str]) -> tuple[list[str], set[str]]:
    """Installed fonts that have these characters between them, and those that none has."""
    missing = {each for each in characters if not each.isascii()}
    fonts = [_BASE_FONT]
    regular = [
        font for font in font_manager.fontManager.ttflist if (font.style, font.weight) == ("normal", 400)
    ]
    for font in sorted(
        regular, key=lambda font: (font.name != _BASE_FONT, "Sans" not in font.name, font.name)
    ):
        if not missing:
            break
        with suppress(OSError, RuntimeError):
            face = FT2Font(font.fname)
            found = {each for each in missing if face.get_char_index(ord(each))}
            if found and face.scalable and "Last Resort" not in font.name:
                fonts.append(font.name)
                missing -= found
    return list(dict.fromkeys(fonts)), missing


def _figure(chart: Chart, table_title: str) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    match chart:
        case Dots():
            figure.set_size_inches(4.2, 0.2 + 0.28 * len(chart.marks))
            _dots(axes, chart)
        case Heat():
            figure.set_size_inches(0.7 * len(chart.names), 0.45 * len(chart.names))
            _heat(axes, chart)
        case Lines() | Scatter():
            figure.set_size_inches(5, 3.2 * chart.tall)
            _plot(axes, chart)
    about = [line for text in (table_title, chart.about, chart.legend) for line in textwrap.wrap(text, 80)]
    above: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points", "va": "bottom"}
    axes.annotate("\n".join(about), (0, 1), (0, 8), fontsize=7.5, color=_MUTED, **above)
    axes.annotate(chart.title, (0, 1), (0, 11 + 9.5 * len(about)), fontsize=11, **above)
    return figure


def _scale(drawn: DrawnAxis, axis: Axis) -> None:
    """Every axis runs from 0 to 100, as in the page."""
    drawn.set_ticks([axis.at(value) for value, _ in axis.ticks], [text for _, text in axis.ticks])
    drawn.set_label_text(axis.label)
    drawn.grid(True)


def _point(axes: Axes, x: float, y: float, mark: Mark, shape: str = "o", size: float = 6) -> None:
    face = "white" if mark.low is None else mark.colour
    axes.plot(x, y, shape, color=mark.colour, markerfacecolor=face, markersize=size)


def _dots(axes: Axes, chart: Dots) -> None:
    axis = chart.axis
    _scale(axes.xaxis, axis)
    if chart.reference is not None:
        axes.axvline(axis.at(chart.reference), color=_MUTED, linewidth=0.8)
    for row, mark in enumerate(chart.marks):
        if mark.low is not None and mark.high is not None:
            axes.plot([axis.at(mark.low), axis.at(mark.high)], [row, row], color=mark.colour, linewidth=2)
        outwards = ">" if mark.value > (chart.reference or 0) else "<"
        _point(axes, axis.at(mark.value), row, mark, outwards if mark.unbounded else "o")
        value = axes.text(105, row, mark.unbounded or mark.text, va="center")
        beside: dict[str, Any] = {"xycoords": value, "textcoords": "offset points", "va": "center"}
        axes.annotate(n_of([mark.n]), (1, 0.5), (5, 0), fontsize=7.5, color=_MUTED, **beside)
    axes.set_yticks(range(len(chart.marks)), [mark.label for mark in chart.marks])
    axes.set(xlim=(-3, 103), ylim=(len(chart.marks) - 0.4, -0.6))
    axes.spines["left"].set_visible(False)


def _plot(axes: Axes, chart: Lines | Scatter) -> None:
    _scale(axes.xaxis, chart.x)
    _scale(axes.yaxis, chart.y)
    axes.set(xlim=(-3, 103), ylim=(-2, 102))
    joined, handles = isinstance(chart, Lines), []
    for (line, path), shape in zip(chart.strokes(), cycle(_MARKERS if joined else "o")):
        colour = line[0].colour
        for outline in chart.bands(line):
            axes.fill(*np.transpose(outline), color=colour, alpha=0.1 if joined else 0.5, linewidth=2)
        style = f"-{shape}" if joined else ":"
        handles += axes.plot(*np.transpose(path), style, color=colour, linewidth=1.2, markersize=4)
        for mark in line:
            _point(axes, *chart.place(mark), mark, shape, 4 if joined else 6)
        if not joined:
            axes.text(105, path[-1][1], line[0].caption, va="center", color=colour)
    if isinstance(chart, Lines):
        axes.legend(
            handles, [line[0].label for line in chart.series], loc="upper left", bbox_to_anchor=(1, 1)
        )


def _heat(axes: Axes, chart: Heat) -> None:
    heat = [[np.nan if cell is None else 0.75 * cell.heat for cell in row] for row in chart.cells]
    axes.pcolormesh(np.array(heat), cmap=_HEAT, vmin=-1, vmax=1, edgecolors="white", linewidth=1.5)
    for y, row in enumerate(chart.cells):
        for x, cell in enumerate(row):
            if cell:
                weight = "bold" if cell.clear else "normal"
                axes.text(
                    x + 0.5, y + 0.4, cell.text, ha="center", va="center", weight=weight, family=_BASE_FONT
                )
                axes.text(x + 0.5, y + 0.75, n_of([cell.n]), ha="center", va="center", fontsize=6.5)
    middles = np.arange(len(chart.names)) + 0.5
    axes.set_xticks(middles, chart.names, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(middles, chart.names)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
