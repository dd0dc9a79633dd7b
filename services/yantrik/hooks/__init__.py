"""The hook that coding tools run. It keeps to the standard library, to start quickly."""
