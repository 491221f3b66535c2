"""Ratings, and the intervals of every figure that analysis prints. docs/ratings.md gives the methods."""
