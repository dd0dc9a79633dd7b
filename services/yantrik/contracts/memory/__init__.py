"""The memory service's results: `records` as callers see them, and `results` of its actions."""
