"""The gateway: MCP and HTTP in front of the services. It stores nothing and has no rights."""
