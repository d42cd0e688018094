import doctest
import re
import textwrap
from itertools import zip_longest
from pathlib import Path

import pytest

from pgpong.learners import LEARNERS
from pgpong.options.checks import FIELDS, typed, users
from pgpong.options.numbers import flag

ROOT = Path(__file__).parents[1]
COURSE = sorted(ROOT.glob("docs/[0-9]*.md"), key=lambda page: int(page.name.partition("-")[0]))
CHAPTERS = [*COURSE, ROOT / "docs/changing.md"]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "checkpoints/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.name)
def test_examples_give_what_they_show(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried
    assert not failed


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.name)
def test_excerpts_are_the_real_lines(page):
    text = page.read_text(encoding="utf-8")
    excerpts = re.findall(r"<!-- (\S+) -->\n```python\n(.*?)```", text, re.DOTALL)
    assert len(excerpts) == text.count("```python")
    for name, code in excerpts:
        source = (ROOT / name).read_text(encoding="utf-8")
        assert any(textwrap.indent(code, " " * depth) in source for depth in range(0, 24, 4)), code


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.name)
def test_github_can_show_the_maths(page):
    """Outside a fence, Markdown eats a backslash before punctuation: a thin space turns comma."""
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    assert re.findall(r"\\\W|\$\$", prose) == []
    assert r"\operatorname" not in page.read_text(encoding="utf-8")  # GitHub refuses it.


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_each_chapter_has_a_picture_and_a_summary_and_leads_to_the_next():
    for chapter, following in zip_longest(COURSE, COURSE[1:]):
        text = chapter.read_text(encoding="utf-8")
        for part in ("](images/", "## What to remember", "**Harder.**"):
            assert part in text, chapter.name
        assert not following or f"]({following.name})" in text.rpartition("Next: ")[2], chapter.name


def test_the_reference_has_every_setting_and_default():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    for name, field in FIELDS.items():
        values = [
            typed(getattr(learner.DEFAULTS, name)) if recipe in users(name) else ""
            for recipe, learner in LEARNERS.items()
        ]
        cells = [f"`{flag(name)}`", *values, field.metadata["gloss"]]
        assert " | ".join(cells) in reference
