"""Log in to the image in a throwaway container (`make shell`)."""

import os

from machine import roots
from machine.container import NSPAWN

root = roots.image()
print("Nothing here is kept. To leave: 'sudo poweroff'.", flush=True)
os.execv(NSPAWN, (NSPAWN, root))
