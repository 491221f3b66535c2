"""The bench: each player answers the same positions alone, and is scored by the marks of its moves."""
