"""The hook that coding tools run, and its installer. The hook uses only the standard library."""
