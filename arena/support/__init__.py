"""Small helpers that know nothing of games: text, signals, threads and worker processes."""
