"""Build the docs into a site, in website/site. A broken link or a fault in the maths stops it."""

import importlib.resources
import posixpath
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import dialect

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PAGES = HERE / "pages"
SOURCE_LANGUAGES = {".py": "python", ".toml": "toml", ".yml": "yaml", "": "text"}
UNSEARCHED = "---\nhide: [toc]\nsearch: {exclude: true}\n---"  # A page's front matter.
FONT = importlib.resources.files("ziamath") / "fonts/STIXTwoMath-Regular.ttf"


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def staged(name):
    path = PAGES / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def page_name(file):
    """Source files become pages, so that a link to one needs no repository to point at."""
    if Path(file).suffix in SOURCE_LANGUAGES:
        return file.lstrip(".") + ".md"  # Zensical passes over hidden folders.
    return file


def stage(file, done):
    """Put a file among the site's pages, with every file that it links to. Return its name."""
    name, source = page_name(file), ROOT / file
    if file in done:
        return name
    if not source.is_file() or file.startswith("../"):
        raise SystemExit(f"A page links to {file}, which is no file of the project.")
    done.add(file)

    if source.suffix == ".md":
        text = source.read_text(encoding="utf-8")
        folder = posixpath.dirname(file) or "."
        page = dialect.convert(text, folder, lambda linked: stage(linked, done))
        staged(name).write_text(page, encoding="utf-8")
    elif source.suffix in SOURCE_LANGUAGES:
        staged(name).write_text(source_page(source), encoding="utf-8")
    else:
        shutil.copyfile(source, staged(name))
    return name


def source_page(source):
    code = source.read_text(encoding="utf-8")
    language = SOURCE_LANGUAGES[source.suffix]
    return f'{UNSEARCHED}\n# `{name_of(source)}`\n\n````{language} linenums="1"\n{code}````\n'


def title(file):
    heading = (ROOT / file).read_text(encoding="utf-8").partition("\n")[0]
    return heading.removeprefix("# ")


def folder_of(file):
    return posixpath.dirname(file) or "top folder"


def navigation(chapters, manual, sources):
    lines = [UNSEARCHED, "- [Home](README.md)"]
    for heading, files in (("The course", chapters), ("The manual", manual)):
        lines.append(f"- {heading}")
        lines += [f"    - [{title(file)}]({file})" for file in files]
    lines.append("- The code")
    for folder, files in groupby(sorted(sources, key=folder_of), folder_of):
        lines.append(f"    - {folder}")
        lines += [f"        - [`{Path(file).name}`]({page_name(file)})" for file in files]
    return "\n".join(lines) + "\n"


def main():
    docs = [name_of(path) for path in sorted(ROOT.glob("docs/*.md"))]
    chapters = [file for file in docs if Path(file).name[0].isdigit()]
    chapters.sort(key=lambda file: int(Path(file).name.partition("-")[0]))
    manual = [file for file in docs if file not in chapters] + ["CHANGELOG.md"]

    if PAGES.exists():
        shutil.rmtree(PAGES)
    done = set()
    for file in ["README.md", *chapters, *manual]:
        stage(file, done)
    sources = sorted(file for file in done if page_name(file) != file)
    staged("SUMMARY.md").write_text(navigation(chapters, manual, sources), encoding="utf-8")
    shutil.copyfile(HERE / "style.css", staged("style.css"))
    staged("maths.ttf").write_bytes(FONT.read_bytes())

    zensical = [sys.executable, "-m", "zensical", "build", "--strict", "--clean"]
    return subprocess.run(zensical, cwd=HERE).returncode


if __name__ == "__main__":
    sys.exit(main())
