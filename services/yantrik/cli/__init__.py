"""The `yantrik` and `yos` commands: thin adapters over the services' actions."""
