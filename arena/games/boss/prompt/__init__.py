"""I'm the Boss! as a model sees it."""
