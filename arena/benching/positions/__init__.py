"""The positions of the bench: how they are drawn and stored, and how their marks make a score."""
