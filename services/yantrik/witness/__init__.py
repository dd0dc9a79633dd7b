"""Witness proofs: what the memory service makes and `yantrik verify` checks without it."""
