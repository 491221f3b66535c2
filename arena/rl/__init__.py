"""The games as environments for training."""
