import pytest

import arena
from tests.released import surface
from tests.released.common import expected

RELEASED = expected("format_1/expected/surface.json")


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_released_command_keeps_its_flags(name):
    assert set(RELEASED["commands"][name]) <= set(surface.flags_of(name))


async def test_every_released_route_is_served(tmp_path):
    assert set(RELEASED["routes"]) <= set(await surface.routes(tmp_path))


@pytest.mark.parametrize("name", RELEASED["names"])
def test_a_released_name_takes_the_calls_that_it_took(name):
    assert name in arena.__all__
    was, now = RELEASED["names"][name], surface.parameters_of(name)
    assert now["positional"][: len(was["positional"])] == was["positional"]
    assert set(was["named"]) <= set(now["named"])
    assert set(now["required"]) <= set(was["required"])
