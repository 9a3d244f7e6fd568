"""No fault may hang a job, leave a wrong file under the output's name, or harm an earlier one."""

import os
import random
import resource
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import h5py
import pytest
from driver import BINARY, arrays, cevo, launch, refusal
from running import LIGHT, assert_same_results, checkpoints, started, wait_until

OPTIONS = (*LIGHT, "--protocol", "none", "--method", "mfpsf", "--dimensions", 8)
SLOW = (*OPTIONS, "--walks", 1000)
PLAIN = ("--window", "30d", "--method", "none")


@pytest.fixture(scope="module")
def whole(network):
    output = network.with_name("whole.h5")
    cevo("run", network, "-o", output, *OPTIONS)
    return output


@pytest.fixture(scope="module")
def earlier(network):
    """The bytes of a result with other settings."""
    cevo("run", network, "-o", network.with_name("earlier.h5"), *PLAIN)
    return network.with_name("earlier.h5").read_bytes()


def partials(folder):
    return list(folder.glob("*.unfinished/partial-*"))


def ranks_of(job):
    threads = Path(f"/proc/{job.pid}/task").glob("*/children")
    return sorted(int(pid) for thread in threads for pid in thread.read_text().split())


@pytest.fixture(scope="module")
def duration(network, tmp_path_factory):
    """Of a run on two ranks, from when it reserves its output."""
    folder = tmp_path_factory.mktemp("timed")
    with started("run", network, "-o", folder / "run.h5", *OPTIONS, ranks=2) as job:
        wait_until(lambda: partials(folder), job)
        began = time.monotonic()
        next(line for line in job.stderr if line.startswith("wrote"))
        return time.monotonic() - began


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="this Python was built without pidfd")
@pytest.mark.parametrize("seed", range(20))
def test_one_rank_is_killed(network, whole, earlier, duration, tmp_path, seed):
    rng, output = random.Random(seed), tmp_path / "run.h5"
    output.write_bytes(earlier)
    with started("run", network, "-o", output, "--force", *OPTIONS, ranks=2) as job:
        wait_until(lambda: partials(tmp_path), job)
        victim = os.pidfd_open(rng.choice(ranks_of(job)))
        time.sleep(duration * (seed + rng.random()) / 20)
        with suppress(ProcessLookupError):
            signal.pidfd_send_signal(victim, signal.SIGKILL)
        os.close(victim)
        job.communicate(timeout=60)
    if job.returncode == 0 or output.read_bytes() != earlier:
        assert_same_results(output, whole)
    cevo("run", network, "-o", output, "--resume", *OPTIONS, ranks=3 if seed % 4 == 0 else None)
    assert_same_results(output, whole)
    assert list(tmp_path.iterdir()) == [output]


def test_partial_files_do_not_pile_up_and_an_interrupt_leaves_none(network, tmp_path):
    left = []
    for number in (signal.SIGKILL, signal.SIGKILL, signal.SIGINT):
        with started("run", network, "-o", tmp_path / "run.h5", *SLOW) as job:
            next(line for line in job.stderr if "snapshots of 30d" in line)
            job.send_signal(number)
            assert job.wait() == -number
        left.append(len(partials(tmp_path)))
    assert left == [1, 1, 0]
    assert checkpoints(tmp_path / "run.h5") or not list(tmp_path.iterdir())


def test_a_second_job_with_the_same_output_is_refused(network, whole, tmp_path):
    output, pipe = tmp_path / "run.h5", tmp_path / "edges"
    os.mkfifo(pipe)
    with started("run", pipe, "-o", output, *OPTIONS) as first:
        wait_until(lambda: partials(tmp_path), first)
        for option in ("--force", "--resume"):
            assert "another job" in refusal("run", network, "-o", output, option, *PLAIN, ranks=2)
        pipe.write_bytes(network.read_bytes())
        assert first.wait() == 0
    assert_same_results(output, whole)


@contextmanager
def small_disk(folder, options):
    mount = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder]
    if subprocess.run(mount, capture_output=True, check=False).returncode != 0:
        pytest.skip("mounting a small disk needs root")
    try:
        yield lambda changed: subprocess.run(["mount", "-o", f"remount,{changed}", folder])
    finally:
        subprocess.run(["umount", folder], check=True)


@pytest.mark.parametrize("ranks, room", [(1, 0), (1, 64), (2, 1300), (3, 1700), (4, 2300)])
def test_a_full_disk(network, whole, earlier, tmp_path, ranks, room):
    output = tmp_path / "run.h5"
    with small_disk(tmp_path, f"size={len(earlier) + 1024 * room}") as remount:
        output.write_bytes(earlier)
        message = refusal("run", network, "-o", output, "--force", *OPTIONS, ranks=ranks, code=1)
        assert "disk" in message
        assert output.read_bytes() == earlier and not partials(tmp_path)
        remount("size=50m")
        cevo("run", network, "-o", output, "--resume", *OPTIONS)
        assert_same_results(output, whole)


def test_an_unwritable_folder(network, tmp_path):
    with small_disk(tmp_path, "ro"):
        message = refusal("run", network, "-o", tmp_path / "run.h5", *PLAIN, ranks=2)
    assert "run.h5: Read-only file system" in message


def test_a_long_path_with_spaces_and_colons(network, tmp_path):
    output = tmp_path / ("a: b" * 20) / ("c" * 252 + ".h5")
    output.parent.mkdir()
    cevo("run", network, "-o", output, *PLAIN, ranks=2)
    assert "reused 12" in cevo("run", network, "-o", output, "--resume", *PLAIN, ranks=2).stderr
    assert h5py.is_hdf5(output) and list(output.parent.iterdir()) == [output]


needs_malloc = pytest.mark.skipif(
    b"__asan_init" in Path(BINARY).read_bytes(), reason="the sanitizer has an allocator of its own"
)


@needs_malloc
@pytest.mark.parametrize("megabytes", [100, 160, 220])
def test_openblas_is_not_left_waiting_for_memory(network, tmp_path, megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)

    result = launch("run", network, "-o", tmp_path / "run.h5", *OPTIONS, preexec_fn=limit)
    assert result.returncode == 0 or "memory" in result.stderr.lower()


@needs_malloc
@pytest.mark.parametrize("rank", [0, 1])
def test_memory_runs_out_on_one_rank(network, earlier, tmp_path, rank):
    output = tmp_path / "run.h5"
    output.write_bytes(earlier)
    options = (*OPTIONS, "--method", "mcep,mfpsf", "--dimensions", 512, "--memory", 1000)
    with started("run", network, "-o", output, "--force", *options, ranks=2) as job:
        wait_until(lambda: checkpoints(output), job)
        victim = ranks_of(job)[rank]
        pages = int(Path(f"/proc/{victim}/statm").read_text().split()[5])
        limit = pages * resource.getpagesize() + 6_000_000
        resource.prlimit(victim, resource.RLIMIT_DATA, (limit, limit))
        log = job.communicate(timeout=60)[1]
    assert job.returncode == 1 and f"error on rank {rank}" in log and "memory" in log.lower()
    assert output.read_bytes() == earlier and not partials(tmp_path)


def test_a_job_that_cannot_fit_is_refused_with_an_estimate_that_errs_low(network, whole, tmp_path):
    run = ("run", network, "-o", tmp_path / "run.h5", *OPTIONS)
    message = refusal(*run, "--memory", 20, code=1)
    assert "--memory allows it 20.0" in message
    estimate = float(message.split("at least ")[1].split()[0]) * 2**20
    # Most of so small a job is the libraries, whose share varies a little from run to run.
    assert 20 * 2**20 < estimate < 1.05 * arrays(whole, "usage")["memory"].max()
    granted = os.environ | {"SLURM_MEM_PER_NODE": "60"}
    assert "SLURM allows it 30.0" in refusal(*run, ranks=2, code=1, env=granted)
    assert not list(tmp_path.iterdir())
