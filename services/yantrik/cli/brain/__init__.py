"""`yantrik brain` and `yantrik remind`, and bringing urges to the prompt and the desktop."""
