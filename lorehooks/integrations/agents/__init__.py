"""Front ends for coding agents: their hooks, and the MCP server."""
