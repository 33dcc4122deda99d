"""Builds the site into the folder that is its argument. ./lab site has checked that folder."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
README = ROOT / "README.md"
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
MANUAL = sorted(ROOT.glob("docs/*.md"))
LINK = re.compile(r"(?:\]\(|^\[[^]]+\]: )([\w./-]+)(?=[#)\s]|$)", re.MULTILINE)
# These are for JupyterLab. Sphinx gives the heading below each one the same id.
ANCHOR = re.compile(r'^<a id="[^"]+"></a>$', re.MULTILINE)
COPIED = {".gif", ".html", ".jpeg", ".jpg", ".pdf", ".png", ".svg"}
SOURCES = {".java", ".js", ".properties", ".py", ".sql", ".xml", ".yml"}


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")


def listing(file: Path) -> str:
    language = (
        file.suffix[1:].replace("yml", "yaml") if file.suffix in SOURCES else "text"
    )
    return f"~~~~~~~~{language}\n{file.read_text('utf-8')}\n~~~~~~~~\n"


def source_page(target: Path) -> str:
    """Shows a file, or every source file in a folder."""
    text = (
        f"---\norphan: true\n---\n# {target.name}\n\n`{target.relative_to(ROOT)}`\n\n"
    )
    if target.is_file():
        return text + listing(target)
    for file in sorted(target.rglob("*")):
        built = {"target", "node_modules"} & set(file.relative_to(target).parts)
        if file.suffix in SOURCES and not built:
            text += f"## {file.name}\n\n{listing(file)}"
    return text


def stage_links(page: Path, markdown: str, stage: Path) -> str:
    """Stages what the Markdown links to, and returns it as Sphinx needs it."""
    for link in LINK.findall(markdown):
        target = Path(os.path.normpath(page.parent / link))
        if ROOT not in target.parents or not target.exists():
            continue  # Sphinx names the broken link.
        copy = stage / target.relative_to(ROOT)
        if target.suffix in COPIED:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(target, copy)
        elif target not in [README, *NOTEBOOKS, *MANUAL]:
            # MyST takes a link to a missing file X for a link to the page X.md.
            write(copy.with_name(copy.name + ".md"), source_page(target))
    markdown = ANCHOR.sub("", markdown)
    return re.sub(r"(\]\(|\]: )(\.\./)?README\.md", r"\1\2index.md", markdown)


def stage_notebook(page: Path, stage: Path) -> str:
    notebook = json.loads(page.read_text("utf-8"))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = stage_links(page, "".join(cell["source"]), stage)
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                alt = "".join(output["data"].get("text/plain", ""))
                # Given a width, a chart links to itself at full size, which a phone needs.
                cell["metadata"]["mystnb"] = {"image": {"alt": alt, "width": "100%"}}
    return json.dumps(notebook)


def navigation(caption: str, pages: list[Path]) -> str:
    names = "".join(f"{page.relative_to(ROOT)}\n" for page in pages)
    return f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{names}```\n"


def files(folder: Path) -> set[str]:
    return {
        str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()
    }


def publish(built: Path, out: Path) -> None:
    """Replaces the files of the last build, and leaves any that were added to them."""
    record = out / ".offsetlab-site"
    if record.exists():
        for name in files(out) & set(record.read_text("utf-8").splitlines()):
            (out / name).unlink()
    write(record, "\n".join(sorted(files(built))))
    shutil.copytree(built, out, dirs_exist_ok=True)


def build(work: Path, out: Path) -> None:
    stage, built = work / "source", work / "html"
    home = stage_links(README, README.read_text("utf-8"), stage)
    write(
        stage / "index.md",
        home + navigation("Notebooks", NOTEBOOKS) + navigation("Manual", MANUAL),
    )
    for page in NOTEBOOKS:
        write(stage / page.relative_to(ROOT), stage_notebook(page, stage))
    for page in MANUAL:
        write(
            stage / page.relative_to(ROOT),
            stage_links(page, page.read_text("utf-8"), stage),
        )
    sphinx = subprocess.run(
        [sys.executable, "-I", "-m", "sphinx", "--quiet", "--fail-on-warning"]
        + [
            "--conf-dir",
            str(HERE),
            "--doctree-dir",
            str(work / "trees"),
            str(stage),
            str(built),
        ],
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    if sphinx.returncode:
        problems = sphinx.stderr.replace(f"{stage}/index.md", "README.md").replace(
            f"{stage}/", ""
        )
        sys.exit(f"{problems}lab: the site was not built. Mend what is named above.")
    publish(built, out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="site-", dir=ROOT / ".lab") as folder:
        build(Path(folder), Path(sys.argv[1]))
