"""Stopping, resuming, and the daily update."""

import re
import shutil
import signal

import h5py
import pytest
from driver import FIRST_SECOND, STEP, arrays, assert_same, cevo, read_edges, refusal, write_edges
from running import LIGHT, assert_same_results, checkpoints, started, wait_until

# Between them these use every kind of block and of history.
EVERYTHING = (*LIGHT, "--method", "fused,mcep,mfpsf", "--protocol", "none", "--keep-embeddings")
EVERYTHING += ("--dimensions", 8)
PLAIN = ("--window", "30d", "--method", "none")


def resume(source, output, *options, ranks=None):
    """How many snapshots it reused, and of how many."""
    log = cevo("run", source, "-o", output, "--resume", *options, ranks=ranks).stderr
    assert not list(output.parent.glob("*.unfinished"))
    return tuple(map(int, re.search(r"^reused (\d+) of (\d+) snapshots$", log, re.M).groups()))


def fresh(source, *options):
    output = source.with_suffix(".fresh.h5")
    cevo("run", source, "-o", output, "--force", *options)
    return output


def before(edges, steps):
    return [edge for edge in edges if edge[2] < FIRST_SECOND + steps * STEP]


def origin_of(run):
    return int(arrays(run, "snapshots")["start"][0])


@pytest.fixture(scope="module")
def edges(network):
    return before(read_edges(network), 6.1)


@pytest.fixture(scope="module")
def source(edges, tmp_path_factory):
    return write_edges(tmp_path_factory.mktemp("whole") / "edges.txt", edges)


@pytest.fixture(scope="module")
def whole(source):
    return fresh(source, *EVERYTHING)


@pytest.mark.parametrize(
    "number, ranks, later_ranks", [(signal.SIGUSR1, 2, 3), (signal.SIGTERM, None, 4)]
)
def test_a_signal_stops_a_run_and_any_rank_count_resumes_it(
    source, whole, tmp_path, number, ranks, later_ranks
):
    output = tmp_path / "run.h5"
    with started("run", source, "-o", output, *EVERYTHING, ranks=ranks) as job:
        wait_until(lambda: len(checkpoints(output)) >= 3, job)
        job.send_signal(number)
        assert job.wait() == 75
    assert not output.exists() and not list(tmp_path.glob("*/partial-*"))
    cut, changed, *kept = checkpoints(output)
    cut.write_bytes(cut.read_bytes()[:-9])
    changed.write_bytes(changed.read_bytes()[:-900] + bytes(900))
    reused, count = resume(source, output, *EVERYTHING, ranks=later_ranks)
    assert len(kept) - (ranks or 1) <= reused <= len(kept) and count == 6  # one a rank may be cut
    assert_same_results(output, whole)


def test_a_signal_stops_training(network, tmp_path):
    endless = (*LIGHT, "--method", "mfpsf", "--trees", 10000, "--blocks", 1000, "--leaf", 1)
    output = tmp_path / "run.h5"
    with started("run", network, "-o", output, *endless) as job:
        next(line for line in job.stderr if line.startswith("features: done"))
        job.send_signal(signal.SIGUSR1)
        assert job.wait() == 75
        assert "--resume" in job.stderr.read()
    assert len(checkpoints(output)) == 12


def test_the_daily_update_computes_only_new_windows(edges, source, tmp_path):
    output = tmp_path / "run.h5"
    day = write_edges(tmp_path / "day.txt", before(edges, 4.5))
    assert resume(day, output, *EVERYTHING) == (0, 4)
    start = origin_of(output)
    assert resume(source, output, *EVERYTHING, ranks=3) == (4, 5)
    assert_same_results(output, fresh(write_edges(day, edges), *EVERYTHING, "--start", start))
    assert resume(source, output, *EVERYTHING) == (5, 5)
    assert_same_results(output, day.with_suffix(".fresh.h5"))


def test_a_chosen_window_is_kept(network, tmp_path):
    edges, output = read_edges(network), tmp_path / "run.h5"
    _, count = resume(write_edges(tmp_path / "day.txt", before(edges, 4)), output, *PLAIN[2:])
    reused, later_count = resume(network, output, *PLAIN[2:])
    assert reused == count and later_count > 2 * count


def test_appended_rows_are_never_stray_and_old_strays_stay_so(edges, tmp_path):
    def at(steps):
        return [(f"a{i}", f"b{i}", FIRST_SECOND + int(steps * STEP) + i) for i in range(5)]

    output, path = tmp_path / "run.h5", tmp_path / "day.txt"
    rows = before(edges, 4) + at(500)
    assert resume(write_edges(path, rows), output, *PLAIN) == (0, 4)
    assert resume(path, output, *PLAIN) == (4, 4)
    rows += at(7.5) + at(8.5)
    assert len(arrays(fresh(write_edges(path, rows), *PLAIN), "snapshots")["nodes"]) == 4
    assert resume(path, output, *PLAIN) == (4, 8)
    assert arrays(output, "snapshots")["nodes"][7] == 10
    assert resume(path, output, *PLAIN, ranks=2) == (8, 8)


@pytest.mark.parametrize(
    "options, reused",
    [
        ((), 6),
        (("--seed", 2), 0),
        (("--resolution", 1.2), 0),
        (("--weight", "count"), 0),
        (("--step", "15d"), 0),
        (("--start", FIRST_SECOND + STEP), 0),
    ],
)
def test_other_settings_reuse_nothing(source, tmp_path, options, reused):
    output, source = tmp_path / "run.h5", shutil.copy(source, tmp_path / "edges.txt")
    cevo("run", source, "-o", output, *PLAIN)
    assert resume(source, output, *PLAIN, *options)[0] == reused
    assert_same_results(output, fresh(source, *PLAIN, *options))


def test_a_changed_row_spoils_its_window_and_all_later_ones(edges, tmp_path):
    output, path = tmp_path / "run.h5", tmp_path / "edges.txt"
    options = (*PLAIN, "--start", FIRST_SECOND, "--columns", "1,2,3", "--weight", 4)

    def resume_on(rows):
        path.write_text("".join(f"{u} {v} {t} {w}\n" for u, v, t, w in rows))
        return resume(path, output, *options)[0]

    rows = [(*edge, 1) for edge in edges]
    assert resume_on(rows) == 0
    assert resume_on(rows[::-1]) == 6
    assert resume_on([*rows, ("x", "y", FIRST_SECOND + 2 * STEP, 1)]) == 2
    assert resume_on([*rows, ("x", "y", FIRST_SECOND + 2 * STEP, 3)]) == 2
    assert_same_results(output, fresh(path, *options))


def test_other_imported_communities_are_not_reused(source, tmp_path):
    output, listed = tmp_path / "run.h5", tmp_path / "communities.csv"
    cevo("run", source, "-o", output, *PLAIN)
    members = arrays(output, "members")
    columns = zip(members["snapshot"], members["community"], members["node"], strict=True)
    lines = ["snapshot,community,node", *(f"{s},{c},{n.decode()}" for s, c, n in columns)]
    for kept, reused in [(lines, 0), (lines, 6), (lines[:-1], 5)]:
        listed.write_text("\n".join(kept))
        assert resume(source, output, *PLAIN, "--communities", listed, ranks=2)[0] == reused


def test_an_edited_run_is_computed_again_where_it_was_edited(source, whole, tmp_path):
    output = shutil.copy(whole, tmp_path / "run.h5")
    with h5py.File(output, "r+") as run:
        run["features/core"][0, 0] += 1
        run["checkpoints/data/word"][-5] += 1
    assert resume(source, output, *EVERYTHING) == (4, 6)
    assert_same_results(output, whole)


def test_predict_resumes_too(network, edges, tmp_path):
    model, output = tmp_path / "model.h5", tmp_path / "new.h5"
    cevo("run", network, "-o", model, *LIGHT, "--protocol", "none", "--start", FIRST_SECOND)
    cevo("predict", model, write_edges(tmp_path / "day.txt", edges), "-o", output)
    assert "reused 6 of 12" in cevo("predict", model, network, "-o", output, "--resume").stderr
    assert_same(arrays(output, "forecast"), arrays(model, "forecast"), 1e-5)


def test_resume_replaces_only_a_run(source, tmp_path):
    output = tmp_path / "notes.txt"
    output.write_text("precious")
    assert "--force" in refusal("run", source, "-o", output, "--resume", *PLAIN)
    assert output.read_text() == "precious"
