"""A Model Context Protocol server. It needs the `mcp` extra."""

from pagewell.mcp.server import create_server

__all__ = ["create_server"]
