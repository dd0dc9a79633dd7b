"""XQuAD: questions in one language about articles in that language or in English.

The first 18 articles are stored, a paragraph at a time as `yantrik import` cuts them. Questions
about the next six have no answer.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import service
from benchmarks.report import Row
from yantrik.surface.client import Client

LANGUAGES = ("en", "de", "ru", "zh", "ar")

_STORED, _UNSTORED = 18, 6
_ASKED_EVERY = 16  # `ask` is slow, so it gets only a share of the questions


def measure(folder: Path) -> list[Row]:
    articles = {language: read(folder, language) for language in LANGUAGES}
    found = []
    for written_in in LANGUAGES:
        with tempfile.TemporaryDirectory() as home, service.running(Path(home)) as ours:
            _import(ours.home, articles[written_in])
            for asked_in in LANGUAGES if written_in == "en" else [written_in]:
                title = f"{asked_in} about {written_in}"
                found += rows(ours.client, title, articles[asked_in], articles[written_in])
    return found


def read(folder: Path, language: str) -> list[Any]:
    (path,) = folder.glob(f"*{language}.json")
    articles: list[Any] = json.loads(path.read_bytes())["data"]
    return articles


def write(folder: Path, articles: list[Any]) -> None:
    for number, article in enumerate(articles[:_STORED]):
        paragraphs = (paragraph["context"] for paragraph in article["paragraphs"])
        title = f"# {article['title'].replace('_', ' ')}"
        (folder / f"{number}.md").write_text("\n\n".join([title, *paragraphs]))


def _import(home: Path, articles: list[Any]) -> None:
    (folder := home / "notes").mkdir()
    write(folder, articles)
    command = [str(Path(sys.executable).with_name("yantrik")), "import", str(folder)]
    subprocess.run(command, env={"YANTRIK_HOME": str(home)}, check=True, capture_output=True)


def _questions(articles: list[Any]) -> list[Any]:
    return [one for article in articles for part in article["paragraphs"] for one in part["qas"]]


def rows(
    client: Client, title: str, asked: list[Any], written: list[Any], target: int = 85
) -> list[Row]:
    def holds(hits: list[Any], question: Any) -> bool:
        return any(answers[question["id"]] in hit["text"] for hit in hits)

    def act(action: str, question: Any) -> list[Any]:
        hits: list[Any] = client.act(action, query=question["question"], top_k=3)["hits"]
        return hits

    answers = {one["id"]: one["answers"][0]["text"] for one in _questions(written)}
    answerable, others = _questions(asked[:_STORED]), _questions(asked[_STORED:][:_UNSTORED])
    found = [holds(act("recall", one), one) for one in answerable]
    firsts = [(act("answer", one)[0], one) for one in answerable[::_ASKED_EVERY]]
    right = [holds([hit], one) for hit, one in firsts if hit["confident"]]
    wrong = [act("answer", one)[0]["confident"] for one in others[:: _ASKED_EVERY // 2]]
    return [
        Row.share(f"{title}: in recall's top three", found, at_least=target),
        Row.share(f"{title}: confident answers that are right, of {len(firsts)} asked", right),
        Row.share(f"{title}: unanswerable, yet confident", wrong),
    ]
