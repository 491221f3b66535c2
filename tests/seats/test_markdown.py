from arena.seats.markdown import markdown_tree


def test_lists_tables_and_emphasis_become_a_tree():
    assert markdown_tree("- one `two`\n  three") == [
        ["ul", ["li", ["p", "one ", ["code", "two"], " ", "three"]]]
    ]
    assert markdown_tree("| a |\n|---|\n| *b* |") == [
        ["table", ["thead", ["tr", ["th", "a"]]], ["tbody", ["tr", ["td", ["em", "b"]]]]]
    ]


def test_html_links_and_images_stay_text():
    text = "<script>alert(1)</script> [a](javascript:b) ![c](http://d/e.png) <http://f>"
    assert markdown_tree(text) == [["p", text]]
