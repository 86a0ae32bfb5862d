"""The servers: MCP over stdio, and pages and MCP over HTTP."""
