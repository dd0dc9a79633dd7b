"""What the console shows: the timeline, the entity graph and the sample data."""
