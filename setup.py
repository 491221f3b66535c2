"""The rest is in pyproject.toml, which cannot both search for packages and add one from another folder."""

from setuptools import find_namespace_packages, setup

found = find_namespace_packages(include=["arena", "arena.*", "engine", "engine.*", "prompts", "prompts.*"])
setup(packages=[f"arena.{name}" if name.startswith("prompts") else name for name in found])
