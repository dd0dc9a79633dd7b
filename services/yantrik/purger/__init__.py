"""The purger: it has each store's owner rewrite its files, then checks the bytes itself.

Its program and unit are named yantrik-vault-purge, but it purges every store.
"""
