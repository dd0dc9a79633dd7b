"""Benchmarks. They run the real service and compare it with baselines in the same run."""
