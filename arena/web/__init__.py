"""The lobby and the tables that `arena serve` hosts."""
