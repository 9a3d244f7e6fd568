"""The man page and bash's completion."""

import re
import subprocess

import pytest
from driver import cevo

COMMANDS = ["run", "inspect", "evaluate", "predict", "export", "generate"]


def complete(*words):
    """What bash offers for the last of the words after `cevo`."""
    script = cevo("--completion").stdout + (
        'COMP_WORDS=(cevo "$@"); COMP_CWORD=$#; _cevo cevo "${@: -1}" "${COMP_WORDS[-2]}"\n'
        'echo "${COMPREPLY[@]}"'
    )
    return subprocess.check_output(["bash", "-c", script, "bash", *words], text=True).split()


@pytest.mark.parametrize("command", COMMANDS)
def test_both_have_every_option_of_the_help(command):
    options = re.findall(r"^  (?:-o, )?(--\S+)", cevo(command, "--help").stdout, re.MULTILINE)
    assert complete(command, "-") == ["--help", *options]
    page = cevo("--man-page").stdout.replace("\\-", "-")
    assert [option for option in options if option not in page] == []


def test_commands_and_choices_complete_and_files_are_left_to_bash():
    assert complete("") == COMMANDS
    assert complete("run", "--detector", "l") == ["lfm", "leiden", "louvain"]
    assert complete("evaluate", "--method", "mcep,mf") == ["mcep,mfpsf"]
    assert complete("run", "edg") == []


def test_the_man_page_is_typeset_without_a_warning():
    page = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou"],
        input=cevo("--man-page").stdout,
        capture_output=True,
        text=True,
        check=True,
    )
    assert page.stderr == ""
    assert re.search(r"--alpha X\s+The inclusion [^[]+\[0.5\]", page.stdout)
