"""The real small model that `.ci/model.sh` serves."""

import os

import pytest


def real_model():
    """Its server's address and its name. Without one, a test is skipped, or fails in CI."""
    server, name = os.environ.get("ARENA_TEST_SERVER"), os.environ.get("ARENA_TEST_MODEL")
    if not (server and name):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("first run: . .ci/model.sh")
    return server, name
