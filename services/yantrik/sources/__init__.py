"""Reading the person's files and conversations, and keeping the memory's copy of them current.

This runs as the person, in `yantrik source` and in the shell. The memory service opens no source.
"""
