"""The value of a position in Furnace, and the quick play-outs that lead to one."""
