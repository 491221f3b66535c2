from arena.cli.render.bench import print_estimate, print_ranking


def ranking_of(name):
    row = {
        "name": name,
        "score": 1.0,
        "low": None,
        "words": None,
        "parts": {},
        "legal_rate": 0.998,
        "cost": 1,
        "prompts": [],
    }
    row |= {"finished": True, "checked": True, "stopped": False, "served": {}, "size": "quick"}
    row |= {"output_mode": "schema"}
    return {"suite": "2", "players": [row], "tiers": [[name]], "helpers": [], "notes": []}


def test_a_few_illegal_replies_are_not_rounded_away_and_the_output_mode_stands_beside_them(capsys):
    print_ranking(ranking_of("m"))
    assert ">99% schema" in " ".join(capsys.readouterr().out.split())


def test_a_ranking_that_is_too_wide_becomes_two_tables_with_whole_names(capsys):
    name = "openrouter/meta-llama/llama-4-maverick-instruct"
    print_ranking(ranking_of(name))
    scores, rest = [line for line in capsys.readouterr().out.splitlines() if line.startswith(name)]
    assert "+1.0" in scores and "$1.00" in rest


def test_an_estimate_says_whose_cost_is_a_guess_and_breaks_a_long_name_after_its_provider(capsys):
    cost = {"low": 0.9169, "central": 1.95, "high": 11.05}
    rows = [
        {"name": name, "role": "player", "answers": 200, "calls": 200, "cost": cost, "basis": basis}
        for name, basis in (("anthropic/claude-sonnet-4-5-latest", "measured"), ("new", "assumed"))
    ]
    print_estimate(
        {"suite": "1", "size": "quick", "players": rows, "calls": 400, "cost": cost, "budget": None}
    )
    printed = capsys.readouterr().out
    assert "is a guess for new." in printed
    assert "\nclaude-sonnet-4-5-latest" in printed
