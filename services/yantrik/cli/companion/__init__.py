"""The companion in a terminal. Its turns run in the shell service."""
