"""The grants arbiter: who a caller is, and what it may do."""
