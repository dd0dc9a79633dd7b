"""The companion: its context, tools and turns."""
