"""The purger: it has each store's owner rewrite its files, then checks the bytes itself."""
