"""The commands and the Python of the tutorial and of the page on analysis, as they are printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

from driver import BINARY, ROOT

# Stands in for the command that pip installs.
REPORTER = f'cevo-report() {{ "{sys.executable}" -m cevo.report "$@"; }}\n'


def blocks(page, language):
    text = (ROOT / "doc" / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


def test_every_block_runs_in_order(tmp_path):
    path = f"{Path(BINARY).parent}:{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "check": True}
    for page in ("tutorial.md", "analysis.md"):
        subprocess.run(["bash", "-ec", REPORTER + blocks(page, "sh")], **options)
        subprocess.run([sys.executable, "-c", blocks(page, "python")], **options)
    made = {path.name for path in tmp_path.iterdir() if path.stat().st_size}
    assert {"report.html", "forecast.csv", "later.h5", "evolution.graphml", "tracks.pdf"} < made
