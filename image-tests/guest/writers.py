"""Eight clients store parcels and forget every third, telling the console what was acknowledged."""

import os
import sys
import threading
from itertools import count
from pathlib import Path

from yantrik.surface.client import Client

console = os.open("/dev/ttyS0", os.O_WRONLY | os.O_NOCTTY)


def write(name):
    with Client(Path("/run/yantrik/memory.sock"), timeout=900) as memory:
        for number in count():
            label = f"zq{name}x{number}z"
            stored = memory.act("remember", text=f"Parcel {label} reached the depot")
            if number % 3 == 2:
                memory.act("forget_memory", id=stored["id"])
            os.write(console, f"\n{'gone' if number % 3 == 2 else 'kept'} {label}.\n".encode())


for writer in range(8):
    threading.Thread(target=write, args=[f"{sys.argv[1]}w{writer}"]).start()
