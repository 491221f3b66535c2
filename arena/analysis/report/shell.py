"""What every page built on `templates/base.html` needs: its template environment, and a place on disk."""

from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arena.analysis.report.charts import in_order, n_of
from arena.engine.errors import InputError
from arena.record.spend import dollars
from arena.support.files import replacing
from arena.support.text import count, one_line
from arena.version import VERSION
from arena.viewer.bundle import viewer_script

TEMPLATES = Path(__file__).with_name("templates")


def page_environment(replayed_games: Iterable[str], *more_templates: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*more_templates, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    viewer = Markup(viewer_script(games)) if (games := set(replayed_games)) else ""
    environment.globals.update(count=count, dollars=dollars, n_of=n_of, version=VERSION, viewer=viewer)
    environment.filters.update(
        file_name=lambda path: one_line(Path(path).name), sentence=lambda text: in_order(one_line(text))
    )
    return environment


def check_places(what: str, page: Path, folder: Path | None = None) -> None:
    """Refuse a bad place before the slow reading. The suffix also keeps transcripts from harm."""
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir():
        raise InputError(f"the {what} is one HTML file, and {page} is not; give a name such as {what}.html")
    for place in filter(None, [page.parent, folder]):
        nearest = next(each for each in [place, *place.absolute().parents] if each.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file, not a folder; choose another place")


def write_page(page: Path, html: str) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    with replacing(page) as file:
        file.write(html.encode(errors="replace"))
