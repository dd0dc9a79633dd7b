"""Probes fetch what the brain lacks. Each is bounded in time and in size."""
