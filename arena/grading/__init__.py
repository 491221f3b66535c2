"""Grading moves: what each decision lost against the best move found."""
