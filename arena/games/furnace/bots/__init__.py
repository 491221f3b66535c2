"""The scripted players of Furnace."""
