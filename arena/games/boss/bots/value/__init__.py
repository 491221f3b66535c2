"""The value of a position in I'm the Boss!, and the quick play-outs that lead to one."""
