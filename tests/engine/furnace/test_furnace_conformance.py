from arena.engine.conformance import check_conformance
from arena.engine.furnace.game import FURNACE


def test_furnace_keeps_the_engines_contract():
    check_conformance(FURNACE, options=[{"trading": True, "talk": "none"}, {"rounds": 9, "max_workers": 12}])
