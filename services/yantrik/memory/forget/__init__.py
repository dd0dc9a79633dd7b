"""Forgetting: taking records out of every read, and leaving a tombstone.

selection.py reads a caller's request, plan.py works out what must go, preview.py shows that plan,
and forgetter.py carries it out. The bytes stay in the files until ../purge/ has run.
"""
