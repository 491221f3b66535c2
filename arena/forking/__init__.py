"""Forks: a match cut at one step, changed, and played on or sampled many times."""
