"""Print what this process can do: reach.py MODEL OTHER_FILE UNIX_SOCKET TCP_PORT PID.

The test makes all five. It runs this inside the local model's sandbox, and outside it.
"""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

model, other, service, port, pid = sys.argv[1:]
ATTEMPTS = {
    "model": lambda: Path(model).read_bytes(),
    "read": lambda: Path(other).read_bytes(),
    "list": lambda: list(Path(other).parent.iterdir()),
    "write": lambda: Path("kept").write_text("a prompt"),
    "chmod": lambda: Path(other).chmod(0o600),
    "unix": lambda: socket.socket(socket.AF_UNIX).connect(service),
    "tcp": lambda: socket.socket().connect(("127.0.0.1", int(port))),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).close(),
    "signal": lambda: os.kill(int(pid), 0),
}
for name, attempt in ATTEMPTS.items():
    with suppress(OSError):
        attempt()
        print(name)
