"""Choosing a GGUF file in a repository of the Hugging Face hub, and downloading it."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from yantrik.host import proxies
from yantrik.host.files import move_into_place
from yantrik.llm.errors import ModelError
from yantrik.llm.local import gguf

NAME = re.compile(
    r"(?:(?:https://)?(?:huggingface|hf)\.co/)?(?P<repository>\w[\w.-]*/\w[\w.-]*)"
    r"(?:/|(?::|/(?:blob|resolve)/main/)(?P<choice>[^:?]+))?(?:\?download=true)?"
)

# Four bits a weight lose little, and are the quickest on a CPU.
_PREFERRED = ("Q4_K_M", "Q4_0", "Q4_K_S", "Q5_K_M", "Q6_K", "Q8_0")
_NOT_A_MODEL = re.compile(r"(?i)mmproj|imatrix|(?:^|/)mtp-")
_LISTED = 12
_TIMEOUT_SECONDS = 60


class Unreachable(ModelError):
    """The hub did not answer."""


class Remote(NamedTuple):
    name: str  # its path in the repository
    url: str
    size: int
    sha256: str | None


def files_in(repository: str) -> dict[str, Remote]:
    from huggingface_hub import hf_hub_url, model_info

    proxies.prepare()
    try:
        info = model_info(repository, files_metadata=True, timeout=_TIMEOUT_SECONDS)
    except Exception as error:  # noqa: BLE001 - the hub's client and its HTTP library share no base
        raise _explained(repository, error) from None
    return {
        file.rfilename: Remote(
            file.rfilename,
            hf_hub_url(repository, file.rfilename, revision=info.sha),
            file.size or 0,
            file.lfs.sha256 if file.lfs else None,
        )
        for file in info.siblings or ()
        if not (file.rfilename.startswith("/") or ".." in file.rfilename.split("/"))
    }


def choose(repository: str, names: list[str], choice: str | None) -> list[str]:
    """Return the files of one model. `choice` is a quantisation such as Q8_0, or a file's name."""
    firsts = {gguf.parts_of(name)[0] for name in names if name.endswith(".gguf")}
    models = sorted(name for name in firsts if not _NOT_A_MODEL.search(name))
    if not models:
        raise ModelError(
            f"{repository} has no GGUF model. Look on the hub for a repository of the same "
            "model whose name ends in -GGUF."
        )
    for wanted in [choice] if choice else _PREFERRED:
        if found := [name for name in models if _is_named(name, wanted)]:
            break
    else:
        found = [] if choice else models
    if len(found) != 1:
        listed = ", ".join(Path(name).name for name in (found or models)[:_LISTED])
        raise ModelError(f"Choose one file, as in {repository}:FILE. It has: {listed}.")
    parts = gguf.parts_of(found[0])
    if not set(parts) <= set(names):
        raise ModelError(f"{repository} lacks a part of {found[0]}. Choose another file.")
    return parts


def bytes_to_fetch(remote: Remote, folder: Path) -> int:
    path = folder / remote.name
    if path.exists() and path.stat().st_size == remote.size:
        return 0
    partial = _partial(remote, folder)
    return max(0, remote.size - (partial.stat().st_size if partial.exists() else 0))


def download(remote: Remote, folder: Path, advance: Callable[[int], object]) -> None:
    """Fetch what an earlier try left to fetch, and check the whole against the hub's hash."""
    path, partial = folder / remote.name, _partial(remote, folder)
    if path.exists() and path.stat().st_size == remote.size:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial.touch()
    if partial.stat().st_size < remote.size:
        _append(remote, partial, advance)
    with partial.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if partial.stat().st_size != remote.size or remote.sha256 not in (None, digest):
        partial.unlink()
        raise ModelError(f"The download of {remote.name} does not match its hash. Try again.")
    move_into_place(partial, path)


def _append(remote: Remote, partial: Path, advance: Callable[[int], object]) -> None:
    # Not hf_hub_download, which starts again after an interruption.
    import httpx2
    from huggingface_hub import get_token
    from socksio import SOCKSError

    headers = {"Range": f"bytes={partial.stat().st_size}-", "Accept-Encoding": "identity"}
    headers |= {"Authorization": f"Bearer {token}"} if (token := get_token()) else {}
    try:
        with httpx2.stream(
            "GET", remote.url, headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True
        ) as reply:
            reply.raise_for_status()
            with partial.open("ab" if reply.status_code == 206 else "wb") as file:
                for block in reply.iter_raw():
                    advance(file.write(block))
                    if file.tell() > remote.size:
                        return
    except httpx2.HTTPStatusError as error:
        raise _explained(remote.name, error) from None
    except (httpx2.HTTPError, SOCKSError) as error:
        raise Unreachable(
            f"The download broke off ({type(error).__name__}). Run the command again to resume it."
        ) from None


def _partial(remote: Remote, folder: Path) -> Path:
    """Named by the hash, so that a download never resumes with another version's bytes."""
    return folder / f"{remote.name}.{(remote.sha256 or '')[:12]}.part"


def _is_named(name: str, wanted: str) -> bool:
    if wanted in (name, Path(name).name):
        return True
    return bool(re.search(rf"(?i)(?:^|[-._]){re.escape(wanted)}$", gguf.name_of(name)))


def _explained(name: str, error: Exception) -> ModelError:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return ModelError(
            f"The hub does not give {name} (HTTP {status}). Check the name. For a gated or "
            "private model, accept its terms there and set HF_TOKEN."
        )
    return Unreachable(
        f"Cannot reach the model hub ({f'HTTP {status}' if status else type(error).__name__}). "
        "Check the network and any proxy, or bring a file: yantrik setup local FILE.gguf"
    )
