"""A seat for an MCP client, on top of the seat API."""
