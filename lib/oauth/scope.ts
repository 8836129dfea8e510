/** The one scope. It opens the MCP endpoint, and is no part of a principal's `scopes`. */
export const MCP_SCOPE = "mcp";
