"""Finding llama.cpp's server, and what it needs to run a model: its command, files and RAM."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from yantrik.llm.errors import ModelError
from yantrik.llm.local import confine
from yantrik.llm.local.gguf import Weights
from yantrik.surface.wire import Json

SOCKET = "server.sock"

_WORKING_BYTES = 200_000_000  # the engine's own code and buffers
_USUAL_CACHE_BYTES = 450_000_000  # of a small model, with the smallest context
_OWN_SERVER = "Or run a server yourself, and choose it with: yantrik setup"
# By default, waiting threads spin for so long that a busy machine answers five times as slowly.
_BRIEF_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "1000"}
_SYSTEM = (
    *("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache"),
    *("/nix/store", "/home/linuxbrew/.linuxbrew"),
    *("/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def find() -> Path:
    """Return the package's engine, or else the one on PATH. Raise ModelError if none can run."""
    found = shutil.which(f"{sys.prefix}/engine/llama-server") or shutil.which("llama-server")
    if not found:
        raise ModelError(
            "A local model needs llama.cpp's llama-server, which is not on PATH. Install it with "
            "one of: brew install llama.cpp; conda install -c conda-forge llama.cpp; "
            "sudo apt install llama.cpp-tools (Debian 14). Then run: yantrik down; "
            "yantrik up --detach"
        )
    if lacking := confine.obstacle():
        raise ModelError(f"The local model's sandbox needs {lacking}. {_OWN_SERVER}")
    return Path(found).resolve()


def job(weights: Weights, context_characters: int) -> Json:
    """Return what confine.py is to run."""
    program = find()
    options = {
        "--model": weights.parts[0],
        "--host": SOCKET,
        "--ctx-size": context_tokens(weights, context_characters),
        "--parallel": 1,
        # Keeps a conversation's work while another request, such as learning, has the one slot.
        "--cache-ram": min(1024, total_ram() // 16 >> 20),
        "--ctx-checkpoints": 4,
        "--reasoning": "off",  # on a CPU, thinking takes minutes
        "--predict": 1024,  # a small model may ramble until its context is full
        "--temp": 0.3,
        "--verbosity": 1,  # errors alone
    }
    words = [str(word) for option in options.items() for word in option]
    return {
        "command": [str(program), *words, "--jinja", "--no-slots", "--no-webui", "--offline"],
        "readable": [*_SYSTEM, *map(str, [*_files_of(program), *weights.parts])],
        "environment": {"PATH": os.defpath, "HOME": "/nonexistent", **_BRIEF_SPINNING},
    }


def context_tokens(weights: Weights, context_characters: int) -> int:
    """Leave room for the context, earlier exchanges of twice its size, results and an answer."""
    return min(weights.context_tokens, max(4096, 2 * context_characters))


def ram_needed(weights: Weights, context_characters: int) -> int:
    cache = weights.bytes_per_token * context_tokens(weights, context_characters)
    return weights.size + cache + _WORKING_BYTES


def ram_guessed(size: int) -> int:
    """Estimate the RAM that a model needs, before it is downloaded."""
    return size + min(size, _USUAL_CACHE_BYTES) + _WORKING_BYTES


def total_ram() -> int:
    """Return the machine's RAM in bytes, or a container's limit if that is lower."""
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def _files_of(program: Path) -> list[Path]:
    """Return the program and the places of its libraries, but never the whole home folder."""
    folder = program.parent
    if Path.home().resolve().is_relative_to(folder):
        return [program, *folder.glob("lib*.so*")]
    return [folder, folder.parent / "lib", folder.parent / "lib64"]
