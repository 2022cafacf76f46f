"""Build the website into site/, from the docs, the lectures and the released exercises."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parents[1]
BUILD, SITE = ROOT / "build", ROOT / "site"
MATHJAX = "3.2.2"


def mathjax() -> bytes:
    """MathJax as a single script, from its npm package."""
    package = BUILD / f"mathjax-{MATHJAX}.tgz"
    if not package.exists():
        npm = shutil.which("npm") or sys.exit("The site needs npm, to fetch MathJax.")
        subprocess.run([npm, "pack", "--silent", f"mathjax@{MATHJAX}"], cwd=BUILD, check=True)
    with tarfile.open(package) as archive:
        script = archive.extractfile("package/es5/tex-svg-full.js")
        assert script is not None
        return script.read()


def build() -> int:
    """Gather the sources in build/, and run Sphinx on them with warnings as errors."""
    source, pages = BUILD / "site-source", BUILD / "site-pages"
    for stale in (source, pages, SITE):
        shutil.rmtree(stale, ignore_errors=True)
    shutil.copytree(ROOT / "docs", source)
    for folder, pattern in [("lectures", "*.ipynb"), ("exercises", "[!.]*/*.ipynb")]:
        (source / folder).mkdir()
        for notebook in (ROOT / folder).glob(pattern):
            shutil.copy(notebook, source / folder)
    (source / "_static" / "tex-svg-full.js").write_bytes(mathjax())
    options = ["-q", "--fail-on-warning", "--fresh-env", "-d", str(BUILD / "doctrees")]
    # myst-nb leaves a folder beside its output, so build inside build/ and move the result.
    status = build_main([*options, str(source), str(pages)])
    shutil.move(pages, SITE)
    return status


if __name__ == "__main__":
    sys.exit(build())
