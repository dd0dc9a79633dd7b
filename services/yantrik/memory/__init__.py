"""The memory service: one store, one gate for reads, one pipeline for writes."""
