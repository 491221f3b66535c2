"""Whether a person can see a part of a page, or is at least shown the way to it."""

_PLACES = """(elements) => elements.map((element) => {
    const shows = (part) => {
        const { left, right, top, bottom } = part.getBoundingClientRect();
        const hit = (y) => document.elementFromPoint((left + right) / 2, y);
        const clear = (y) => part.contains(hit(y)) || hit(y)?.contains(part) && hit(y).closest(".scrolled");
        return right > left && left >= 0 && right <= innerWidth && clear(top + 4) && clear(bottom - 4);
    };
    if (shows(element)) return "on screen";
    const content = element.closest(".scrolled");
    if (!content || !element.offsetWidth) return "hidden";
    const [own, frame] = [element.getBoundingClientRect(), content.getBoundingClientRect()];
    const side = own.top - frame.top < frame.bottom - own.bottom ? "above" : "below";
    return shows(content.parentElement.querySelector(`.cue.${side}`)) ? "signposted" : "hidden";
})"""


def places(page, selector):
    """For each match: `on screen`, `signposted` by a cue that is itself on the screen, or `hidden`."""
    return page.locator(selector).evaluate_all(_PLACES)


def assert_on_screen(page, *selectors):
    for selector in selectors:
        assert set(places(page, selector)) == {"on screen"}, selector


def assert_within_reach(page, *selectors):
    for selector in selectors:
        found = places(page, selector)
        assert found and "hidden" not in found, selector
