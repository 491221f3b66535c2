"""The one runner, for matches and for questions: its queue, its policy for faults, and its budget."""
