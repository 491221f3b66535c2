"""What stored grades say of players. Nothing here grades a move."""
