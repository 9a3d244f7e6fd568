"""Runs cevo-report as a user would."""

import subprocess
import sys


def launch(*arguments):
    command = [sys.executable, "-m", "cevo.report", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def report(run, *options):
    """The path of the page, which is beside the run."""
    result = launch(run, "--force", *options)
    assert result.returncode == 0 and "Warning" not in result.stderr, result.stderr
    return run.with_suffix(".html")
