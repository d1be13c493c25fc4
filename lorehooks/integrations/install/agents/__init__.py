"""Wiring coding agents: their hooks and the MCP server, merged into the project's settings."""
