"""What the trained models say of one text: its class, and whether it is worth keeping."""
