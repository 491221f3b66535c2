"""Sending a request over HTTP, and telling what went wrong."""
