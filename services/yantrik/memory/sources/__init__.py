"""Sources: taking in the passages that `yantrik.sources` has read, and judging them."""
