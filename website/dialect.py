"""From the Markdown that GitHub shows to the Markdown that Zensical reads.

The pages are written for GitHub. Zensical differs in its lists, its folded answers and its maths.
"""

import posixpath
import re

from markdown_it import MarkdownIt
from math_core import LatexToMathML

FENCE = r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>(?s:.*?))^ *```$"
CODE_SPAN = r"`[^`]+`"
INLINE_MATHS = r"\$(?P<tex>[^$\s](?:[^$\n]*[^$\s])?)\$"
LINK = r"\]\((?!\w+:|#)(?P<target>[^)#]+)"
EXCERPT = r"^<!-- (\S+) -->\n(?=```)"
# Code is matched too, so that a dollar or a bracket inside it is passed over.
PARTS = re.compile("|".join([FENCE, CODE_SPAN, INLINE_MATHS, LINK]), re.MULTILINE)


def convert(text, folder, page_for):
    """Translate a page in `folder`. `page_for` says where the site has each file that it links."""

    def translate(part):
        if part["language"] == "math":
            return f'{part["indent"]}<span class="equation">{mathml(part["code"], True)}</span>'
        if part["tex"]:
            return f"<span>{mathml(part['tex'], False)}</span>"
        if part["target"]:
            file = posixpath.normpath(posixpath.join(folder, part["target"]))
            return "](" + posixpath.relpath(page_for(file), folder)
        return part[0]

    text = indent_lists(text)
    text = fold_answers(text)
    text = name_excerpts(text, folder)
    return PARTS.sub(translate, text)


def indent_lists(text):
    """On GitHub an item's later lines start under its text. Zensical wants them four spaces in."""
    lines = text.splitlines()
    for token in MarkdownIt().parse(text):
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} "  # Such as "1. " or "- ".
            first, end = token.map
            for i in range(first + 1, end):
                if lines[i]:
                    lines[i] = " " * (4 - len(marker)) + lines[i]
    return "\n".join(lines) + "\n"


def fold_answers(text):
    text = re.sub(r"<details><summary>(.*?)</summary>", r"/// details | \1", text)
    return re.sub(r"^( *)</details>", r"\n\1///", text, flags=re.MULTILINE)


def name_excerpts(text, folder):
    """The comment that ties an excerpt to its file becomes a link to the file."""

    def link(comment):
        file = comment[1]
        return f'<span class="excerpt">[{file}]({posixpath.relpath(file, folder)})</span>\n\n'

    return re.sub(EXCERPT, link, text, flags=re.MULTILINE)


def mathml(tex, display):
    """Browsers draw MathML themselves. Anything in it that Markdown would act on is escaped."""
    markup = LatexToMathML().convert_with_local_state(tex, displaystyle=display)
    return re.sub(r"[*_`|\\\[\]]", lambda sign: f"&#{ord(sign[0])};", markup)
