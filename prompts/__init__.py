"""The Jinja templates that prompts are built from. Installed as `arena.prompts`."""
