"""What the apps that ship are built from."""
