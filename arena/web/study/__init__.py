"""Studies: one link that takes each visitor through consent, a game of their own and a survey."""
