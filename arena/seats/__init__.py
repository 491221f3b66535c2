"""The seat API: people and programs play over HTTP. Hosted tables, tournaments and MCP all use it."""
