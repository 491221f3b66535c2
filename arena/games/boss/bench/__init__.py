"""I'm the Boss! on the bench."""
