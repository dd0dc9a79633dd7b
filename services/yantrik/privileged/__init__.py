"""Everything that runs as root, in one place so that it can be audited."""
