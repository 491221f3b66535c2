"""One folder for each built-in game, with all that the arena knows of it beyond its rules."""
