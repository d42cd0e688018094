import doctest
import re
import textwrap
from dataclasses import asdict
from pathlib import Path

import pytest

from pgpong.options.checks import FIELDS, flag, uses
from pgpong.settings import RECIPES

ROOT = Path(__file__).parents[1]
CHAPTERS = sorted(ROOT.glob("docs/[0-9]-*.md"))
PAGES = [ROOT / "README.md", ROOT / "checkpoints/README.md", *ROOT.glob("docs/*.md")]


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
        assert any(textwrap.indent(code, " " * depth) in source for depth in (0, 4, 8, 12)), code


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.name)
def test_github_can_show_the_maths(page):
    """Outside a fence, Markdown eats a backslash before punctuation: a thin space turns comma."""
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    assert re.findall(r"\\\W|\$\$", prose) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_has_every_setting_and_default():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    for name, field in FIELDS.items():
        values = [asdict(s)[name] if uses(recipe, name) else "" for recipe, s in RECIPES.items()]
        cells = [f"`{flag(name)}`", *map(str, values), field.metadata["gloss"]]
        assert " | ".join(cells) in reference
