"""The memory service's actions, a module for each topic."""
