"""Playing at a browser table by clicking, as a person does."""

PANEL = ".move-panel"


def sit_down(page, url, name=None):
    page.goto(url)
    if name:
        page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Take my seat").click()
    page.locator("dialog[open]").wait_for(state="detached")


def open_decision(page):
    """Its kind, `over` at the end of the game, or None."""
    return page.evaluate(
        """() => document.querySelector(".move-panel .standings") ? "over"
            : document.querySelector(".move-panel")?.dataset.decision ?? null"""
    )


def wait_for_decision(page, kind):
    page.locator(f'{PANEL}[data-decision="{kind}"]').wait_for()


def offered(page, move_type):
    return page.locator(f'{PANEL} [data-move="{move_type}"]').count() > 0


def click_move(page, move_type):
    page.locator(f'{PANEL} [data-move="{move_type}"]').first.click()


def click(page, name):
    page.locator(PANEL).get_by_role("button", name=name).first.click()


def follow_hint(page):
    click(page, "Hint")
    click(page, "Do that")


def open_talk(page):
    """On a phone it is behind a button."""
    if not page.get_by_label("What you say").is_visible():
        page.get_by_role("button", name="Log and talk").click()


def say(page, words, whisper_to=None):
    open_talk(page)
    page.get_by_label("Who hears it").select_option("" if whisper_to is None else str(whisper_to))
    page.get_by_label("What you say").fill(words)
    page.get_by_label("What you say").press("Enter")
    page.locator(".log .said", has_text=words).first.wait_for()


def play_to_the_end(pages, act):
    """Call `act(page, kind)` at each open decision of each page."""
    playing = list(pages)
    while playing:
        kinds = [(page, open_decision(page)) for page in playing]
        for page, kind in kinds:
            if kind == "over":
                playing.remove(page)
            elif kind:
                act(page, kind)
        if not any(kind for _, kind in kinds):
            playing[0].wait_for_timeout(30)
