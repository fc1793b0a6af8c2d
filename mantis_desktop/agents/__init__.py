"""Mantis for agents and scripts: HTTP, MCP, delivery and the bookmarklet."""
