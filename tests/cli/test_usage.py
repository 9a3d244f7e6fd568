"""Options, decks, and what happens to the output when something goes wrong."""

import os
import re

import h5py
import pytest
from driver import ROOT, cevo, refusal

PLAIN = ("--window", "30d", "--method", "none")


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--windw", "3d"], "did you mean 'window'"),
        (["--detector", "luvain"], "did you mean 'louvain'"),
        (["--method", "mcep,mfspf"], "did you mean 'mfpsf'"),
        (["--protocol", "foward"], "did you mean 'forward'"),
        (["--alpha", "nan"], "alpha is 'nan'; use a number from 0.01 to 1"),
        (["--roles", "2.5"], "whole number"),
        (["--raw"], "does not take --raw"),
        (["--seed"], "Missing argument for --seed"),
        (["--deck", "absent.ini"], "absent.ini"),
    ],
)
def test_bad_usage_gets_one_message_and_leaves_nothing(network, tmp_path, options, cause):
    assert cause in refusal("run", network, "-o", tmp_path / "run.h5", *options, ranks=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_bad_input_gets_one_message_and_leaves_nothing(network, tmp_path, ranks):
    lines = network.read_text().splitlines()
    lines[20000] = "5 6 yesterday"
    (tmp_path / "bad.txt").write_text("\n".join(lines))
    message = refusal("run", tmp_path / "bad.txt", "-o", tmp_path / "run.h5", *PLAIN, ranks=ranks)
    assert "bad.txt:20001" in message and "yesterday" in message
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]


def test_commands_and_operands_are_checked(network):
    assert "did you mean 'run'" in refusal("rnu")
    assert "--help" in refusal()
    assert "-o FILE" in refusal("run", network)
    assert "usage: cevo export RUN.h5 TABLE" in refusal("export", "run.h5")


def test_options_win_over_a_deck_whose_paths_are_its_own(network, tmp_path):
    (tmp_path / "edges.txt").symlink_to(network)
    deck = "\ufeff; saved on Windows\r\ninput = edges.txt\r\n[Any]\r\nwindow = 60d \r\nseed=5\r\n"
    (tmp_path / "deck.ini").write_bytes(deck.encode())
    output = tmp_path / "run.h5"
    cevo("run", "--seed", 9, "--deck", tmp_path / "deck.ini", "--method", "none", "-o", output)
    with h5py.File(output) as file:
        assert {"window=60d", "seed=9"} <= set(file.attrs["settings"].splitlines())

    (tmp_path / "deck.ini").write_text("# two\n[Windows]\nstpe = 3d\n")
    message = refusal("run", "--deck", tmp_path / "deck.ini")
    assert "deck.ini:3" in message and "did you mean 'step'" in message


def test_every_option_is_in_the_manual_with_its_default():
    manual = (ROOT / "doc" / "settings.md").read_text()
    commands = re.findall(r"^  ([a-z]+) ", cevo("--help", ranks=2).stdout, re.MULTILINE)
    assert len(commands) == len(set(commands)) == 6
    for command in commands:
        for entry in re.split(r"\n  (?:-o, )?--", cevo(command, "--help").stdout)[1:]:
            (row,) = re.findall(rf"^\| `--{entry.split()[0]}[ `].*", manual, re.MULTILINE)
            for default in re.findall(r"\[(\S+)\]$", entry, re.MULTILINE):
                assert f"| {default} |" in row


def test_nothing_is_overwritten_without_force_and_an_input_never(network, tmp_path):
    output = tmp_path / "run.h5"
    output.write_text("precious")
    assert "--force" in refusal("run", network, "-o", output, *PLAIN)
    assert "also an input" in refusal("run", output, "-o", output, "--force", *PLAIN)
    refusal("run", tmp_path / "absent.txt", "-o", output, "--force", *PLAIN)
    assert output.read_text() == "precious"
    assert "not an ordinary file" in refusal("run", network, "-o", tmp_path, "--force", *PLAIN)
    assert "No such file" in refusal("run", network, "-o", tmp_path / "no" / "run.h5", *PLAIN)

    assert cevo("run", network, "-o", output, "--force", "--quiet", *PLAIN).stderr == ""
    assert h5py.is_hdf5(output)
    assert [path.name for path in tmp_path.iterdir()] == ["run.h5"]


def test_a_lone_process_needs_no_folder_that_another_could_remove(tmp_path):
    (tmp_path / "file").touch()
    unusable = {"OMPI_MCA_orte_top_session_dir": str(tmp_path / "file" / "folder")}
    assert cevo("--version", env=os.environ | unusable).stderr == ""
