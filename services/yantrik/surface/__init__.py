"""Typed actions, their callers, and the JSON-RPC server and client that carry them."""
