"""Answering a query: ranking, reranking, confidence, and the layers beside the facts."""
