"""One module for each wire format: how a request is written and a response is read."""
