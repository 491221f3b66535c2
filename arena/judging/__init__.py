"""A model reads free speech, and writes down the pledges in it and the answers to a user's questions."""
