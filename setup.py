"""The rest is in pyproject.toml, which cannot both search for packages and add some from other folders."""

from setuptools import find_namespace_packages, setup

# `arena/engine` is a link for editors and checkers. Not every system makes links, so the build goes round it.
own = find_namespace_packages(include=["arena", "arena.*"], exclude=["arena.engine*"])
moved = find_namespace_packages(include=["engine", "engine.*", "prompts", "prompts.*"])
setup(packages=[*own, *(f"arena.{name}" for name in moved)])
