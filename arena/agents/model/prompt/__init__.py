"""Building the messages that a model gets at a decision."""
