"""The apps that ship. Each module is one app, written with `yantrik.shell.kit`."""
