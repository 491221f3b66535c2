"""Transcripts as tidy tables, and as chats for fine-tuning."""
