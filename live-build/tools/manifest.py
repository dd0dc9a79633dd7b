"""Print every Debian package, wheel and model in a root tree as a table: manifest.py ROOT."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import PackageMetadata, PathDistribution
from pathlib import Path

Row = tuple[str, str, str, str]


def main(root: Path) -> None:
    print("kind\tname\tversion\tlicence")
    for source in (_debian_packages, _engine, _wheels, _models):
        rows = sorted(source(root))
        if not rows:
            sys.exit(f"manifest: {source.__name__} found nothing under {root}")
        for row in rows:
            print(*row, sep="\t")


def _debian_packages(root: Path) -> Iterator[Row]:
    query = ["dpkg-query", f"--root={root}", "--show", r"--showformat=${Package} ${Version}\n"]
    for line in subprocess.check_output(query, text=True).splitlines():
        name, version = line.split()
        yield "deb", name, version, _debian_licence(root, f"usr/share/doc/{name}/copyright")


def _engine(root: Path) -> Iterator[Row]:
    """The packages of Debian's next release from which llama.cpp's folder was gathered."""
    folder = "usr/lib/yantrik/engine"
    for line in (root / folder / "packages.tsv").read_text().splitlines():
        name, version = line.split()
        yield "engine", name, version, _debian_licence(root, f"{folder}/copyright/{name}")


def _debian_licence(root: Path, copyright_file: str) -> str:
    """The licences that a machine-readable copyright file names; else where to read them."""
    path = root / copyright_file
    text = path.read_text(errors="replace") if path.is_file() else ""
    names = re.findall(r"^License:[ \t]*(\S.*)", text, re.MULTILINE) if "Format:" in text else []
    return "; ".join(dict.fromkeys(" ".join(n.split()) for n in names)) or f"see /{copyright_file}"


def _wheels(root: Path) -> Iterator[Row]:
    for folder in root.glob("usr/lib/yantrik/lib/*/site-packages/*.dist-info"):
        metadata = PathDistribution(folder).metadata
        licence = _wheel_licence(metadata) or f"see /{folder.relative_to(root)}"
        yield "wheel", metadata["Name"], metadata["Version"], licence


def _wheel_licence(metadata: PackageMetadata) -> str:
    classifiers = [
        classifier.rpartition(" :: ")[2]
        for classifier in metadata.get_all("Classifier", [])
        if classifier.startswith("License ::")
    ]
    # The old License field may hold a name or the whole text.
    named = [text for text in metadata.get_all("License", []) if "\n" not in text]
    return "; ".join(metadata.get_all("License-Expression") or classifiers or named)


def _models(root: Path) -> Iterator[Row]:
    for card in root.glob("usr/share/yantrik/models/*/model.json"):
        model = json.loads(card.read_text())
        version = model["revision"] or model["fingerprint"]
        yield "model", model["name"], version, model["licence"] or "not stated"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
