"""What both sides of a purge share: jobs, receipts, finding text in bytes, and overwriting files.

One side is the purger, in purger/, which directs a purge and checks it. The other is each owner of
a store, such as memory/purge/, which rewrites its own files when its action `erase` is called.
"""
