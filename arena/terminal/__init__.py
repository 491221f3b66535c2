"""Games in a terminal: the story, and a seat for a person."""
