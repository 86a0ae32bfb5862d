"""The MCP tool, which `pagewell mcp` and `pagewell serve` both offer."""
