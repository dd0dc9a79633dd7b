"""`yantrik setup`: choosing the companion's language model."""
