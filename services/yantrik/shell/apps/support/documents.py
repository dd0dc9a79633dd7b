"""Reading, writing and trashing the person's files. Each takes a path with its links resolved."""

import errno
import os
import secrets
import shutil
import stat
import subprocess
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from yantrik.host.files import sync
from yantrik.host.text import decode, decode_with_encoding
from yantrik.shell.apps.support import safe_paths
from yantrik.shell.kit import Call
from yantrik.surface.wire import NotFound, Refusal

MAX_BYTES = 2 << 20
_REDACTED = "[redacted: "


def resolved(path: Path) -> Path:
    """Resolve links. Unlike `Path.resolve`, leave a loop for the system call to report."""
    return Path(os.path.realpath(path))


def modified(status: os.stat_result) -> str:
    return datetime.fromtimestamp(status.st_mtime).astimezone().isoformat(timespec="seconds")


def require_file(path: Path) -> os.stat_result:
    if (found := safe_paths.status(path)) is None:
        raise NotFound(f"{path} does not exist. List its folder to see what does.")
    if stat.S_ISLNK(found.st_mode):
        raise safe_paths.changed(path)
    if not stat.S_ISREG(found.st_mode):
        kind = "a folder" if stat.S_ISDIR(found.st_mode) else "a pipe, socket or device"
        raise Refusal(f"{path} is {kind}. Name an ordinary file.")
    return found


def read_text(path: Path) -> str:
    """Return a file's text, with every line ending in LF."""
    return _text_of(path, _read(path)).replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    _write(path, text.encode())


def refuse_cleaned_copy(call: Call, path: Path, text: str) -> None:
    """A mind reads a file with its secrets redacted. Writing that back would destroy them."""
    if call.caller.is_person or _REDACTED not in text or not safe_paths.status(path):
        return
    held = read_text(path)
    if held.count(_REDACTED) < min(text.count(_REDACTED), call.clean(held).count(_REDACTED)):
        raise Refusal(
            f"{path} holds secrets that this text would replace by their [redacted] marks. "
            "Write to a new file, or ask the person to make the change."
        )


def append_text(path: Path, text: str) -> None:
    """Add the text on a new line, in the file's own encoding and line endings."""
    raw = _read(path)
    held = _text_of(path, raw)
    lines = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    if held and not held.endswith(("\n", "\r")):
        lines = f"\n{lines}"
    try:
        added = lines.replace("\n", "\r\n" if "\r\n" in held else "\n").encode(
            decode_with_encoding(raw)[1]
        )
    except UnicodeEncodeError:
        raise Refusal(f"The encoding of {path} cannot hold this text. Save it as UTF-8.") from None
    if len(raw + added) > MAX_BYTES:
        raise Refusal(f"{path} would be larger than {MAX_BYTES >> 20} MiB. Start another.")
    _write(path, raw + added)


def make_folder(path: Path) -> None:
    with safe_paths.folder_of(path / "any", make=True):
        pass


def move(source: Path, target: Path, *, may_copy: bool) -> None:
    """Move a file. Across disks that is a copy, which a swapped-in link could divert."""
    with safe_paths.folder_of(source) as old, safe_paths.folder_of(target) as new:
        try:
            os.rename(source.name, target.name, src_dir_fd=old, dst_dir_fd=new)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            if not may_copy:
                raise Refusal(f"{target} is on another disk. Ask the person to move it.") from None
            shutil.move(f"/proc/self/fd/{old}/{source.name}", f"/proc/self/fd/{new}/{target.name}")


def trash(path: Path) -> None:
    """Move a file to the trash. For a link, its target stays."""
    if not path.exists():
        raise Refusal(f"{path} is a broken link, which the trash does not take. Remove it with rm.")
    # The library takes only paths, so it runs inside the folder. -P: import nothing from there.
    command = [sys.executable, "-P", "-m", "send2trash", f"./{path.name}"]
    with safe_paths.folder_of(path) as folder:
        inside = f"/proc/self/fd/{folder}"
        done = subprocess.run(
            command, cwd=inside, pass_fds=[folder], capture_output=True, check=False
        )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].rpartition("] ")[2]
        raise Refusal(f"{path} cannot go to the trash, so it was kept: {cause}.")


def _read(path: Path) -> bytes:
    require_file(path)
    with safe_paths.opened(path) as descriptor, open(descriptor, "rb", closefd=False) as file:
        raw = file.read(MAX_BYTES + 1) or b""
    if len(raw) > MAX_BYTES:
        raise Refusal(
            f"{path} is larger than {MAX_BYTES >> 20} MiB. Use head, tail or grep in the terminal."
        )
    return raw


def _write(path: Path, content: bytes) -> None:
    """Replace the file in one step, and keep its mode."""
    mode = stat.S_IMODE(require_file(path).st_mode) if safe_paths.status(path) else 0o600
    if not mode & stat.S_IWUSR:
        raise Refusal(f"{path} is read-only. Allow writing with: chmod u+w")
    draft, creating = f".{secrets.token_hex(8)}.new", os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with safe_paths.folder_of(path, make=True) as folder:
        try:
            with os.fdopen(os.open(draft, creating, 0o600, dir_fd=folder), "wb") as file:
                file.write(content)
                file.flush()
                os.fchmod(file.fileno(), mode)
                os.fsync(file.fileno())
            os.rename(draft, path.name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft, dir_fd=folder)
        sync(Path(f"/proc/self/fd/{folder}"))


def _text_of(path: Path, raw: bytes) -> str:
    if "\0" in (text := decode(raw)):
        raise Refusal(f"{path} is not text. Open it with a program that knows its format.")
    return text
