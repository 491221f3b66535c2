"""Calls to models: one module a wire format, plus retries, limits and prices."""
