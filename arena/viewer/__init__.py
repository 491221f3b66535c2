"""The replay viewer, and the drawing code that it shares with live tables."""
