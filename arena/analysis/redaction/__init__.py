"""Taking people's names and the addresses of endpoints out of what is shared."""
