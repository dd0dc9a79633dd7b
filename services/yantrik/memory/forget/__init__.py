"""Forgetting: taking records out of every read, and leaving a tombstone.

selection.py turns a caller's request into a plan, which plan.py works out. preview.py shows a plan,
and forgetter.py carries one out. The bytes stay in the files until ../purge/ has run.
"""
