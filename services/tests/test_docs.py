"""The manual: its generated pages are current, and its links lead somewhere."""

import re
from functools import cache

import pytest

from reference import COMMAND, ROOT, pages

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@cache
def without_examples(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    """Each link within the repository, as a file and an anchor."""
    text = re.sub(r"`[^`\n]*`", "", without_examples(page))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        file, _, anchor = target.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


@cache
def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", without_examples(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_is_current():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, f"The reference is out of date. Run: {COMMAND}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) <= {file for file, _ in links(readme)}


def test_units_and_source_name_only_pages_that_exist():
    files = [*ROOT.glob("units/**/*.*"), *ROOT.glob("services/yantrik/**/*.py")]
    text = "".join(file.read_text(encoding="utf-8") for file in files if file.is_file())
    named = set(re.findall(r"(?:docs|doc/yantrik)/([\w-]+\.md)", text))
    assert named
    assert named <= {page.name for page in PAGES}
