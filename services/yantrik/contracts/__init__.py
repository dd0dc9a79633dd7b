"""What each service's actions return, as TypedDicts: a module for each service.

A service builds these, its callers read them, and the reference and the MCP schemas are made
from them. A field's docstring is its description in the reference.
"""
