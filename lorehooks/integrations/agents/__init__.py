"""Front ends for coding agents: Claude Code's hooks, and the MCP server."""
