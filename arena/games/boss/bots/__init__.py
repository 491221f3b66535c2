"""The scripted players of I'm the Boss!."""
