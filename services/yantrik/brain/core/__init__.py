"""The arithmetic. Nothing here reads a clock, a file or a socket, and no argument is changed."""
