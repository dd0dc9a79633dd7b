"""Settings, paths, systemd glue and safe file writes."""
