"""I'm the Boss! for a person at a terminal."""
