"""The transcript format: write, read, replay and verify."""
