"""The root trees that containers boot, made once and kept in the build's cache."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import vm


def package() -> Path:
    (deb,) = vm.BUILD.glob("yantrik_*_amd64.deb")
    return deb


def image() -> Path:
    """The file system inside the ISO, unchanged."""

    def extract(root: Path) -> None:
        with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
            squashfs = f"{scratch}/filesystem.squashfs"
            inside = "/live/filesystem.squashfs"
            _run("xorriso", "-osirrox", "on", "-indev", vm.ISO, "-extract", inside, squashfs)
            _run("unsquashfs", "-quiet", "-no-progress", "-dest", root, squashfs)

    return _cached("image-root", f"{vm.ISO.stat().st_mtime_ns}", extract)


def plain_debian() -> Path:
    """A minimal Debian 13 with the package's dependencies downloaded, but not installed."""

    def bootstrap(root: Path) -> None:
        _run(
            *("unshare", "--mount", "--propagation", "private"),
            *("mmdebstrap", "--variant=apt", "--include=systemd-sysv,dbus,passwd"),
            "--keyring=/usr/share/keyrings/debian-archive-keyring.gpg",
            "--skip=cleanup/apt",
            f'--customize-hook=chroot "$1" apt-get satisfy --yes --download-only "{depends}"',
            *("trixie", str(root), *os.environ.get("MIRROR", "").split()),
        )

    depends = _run("dpkg-deb", "--field", package(), "Depends").strip()
    return _cached("debian-root", depends, bootstrap)


def _cached(name: str, key: str, make: Callable[[Path], None]) -> Path:
    root, stamp = vm.BUILD / f"cache/{name}", vm.BUILD / f"cache/{name}.stamp"
    with root.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the other worker may be making it
        if not stamp.exists() or stamp.read_text() != key:
            stamp.unlink(missing_ok=True)
            if root.exists():
                shutil.rmtree(root)
            make(root)
            stamp.write_text(key)
    return root


def _run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
    return done.stdout
