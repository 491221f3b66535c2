"""A language model in a seat: what it is sent, and how its reply is read."""
