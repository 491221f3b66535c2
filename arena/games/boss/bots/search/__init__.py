"""The bot that looks ahead."""
