"""The translation of pages for the site. `.ci/run` builds the whole site, strictly."""

import runpy

import pytest
from conftest import ROOT

pytestmark = pytest.mark.extras

PAGE = r"""
1. Is $a_1 * b_2$ in [the loop](../pgpong/loop.py), or [here](2-network.md#forward)? `$x$`

   <details><summary>Answer</summary>

   ```pycon
   >>> f[0](x), "$y$"

   ```
   </details>

2. Next.

```math
\begin{aligned} a &= b \\ &= c \end{aligned}
```
"""


@pytest.fixture
def convert():
    pytest.importorskip("math_core")
    dialect = runpy.run_path(ROOT / "website/dialect.py")
    return lambda text: dialect["convert"](text, "docs", lambda file: file.replace(".py", ".md"))


def test_lists_answers_links_and_maths_survive_and_code_is_left_alone(convert):
    from markdown import markdown

    html = markdown(convert(PAGE), extensions=["pymdownx.blocks.details", "pymdownx.superfences"])
    first, second = html.split("<li>")[1:]
    assert "<details>" in first
    assert "$y$" in first.partition("<details>")[2].partition("</details>")[0]
    assert "<code>$x$</code>" in first
    assert 'href="../pgpong/loop.md"' in first
    assert 'href="2-network.md#forward"' in first
    assert (first.count("<msub>"), second.count("<mtr>"), html.count("<ol>")) == (2, 2, 1)


def test_a_fault_in_the_maths_is_an_error(convert):
    from math_core import LatexError

    with pytest.raises(LatexError):
        convert(r"$\gama$")
