"""The scripts in jobs/ under a real SLURM."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from driver import BINARY, ROOT, arrays, cevo
from namespaces import call, namespace, require
from running import LIGHT, assert_same_results, checkpoints, wait_until

require("slurmctld", "slurmd", "munged", "sbatch")

OPTIONS = (*LIGHT, "--protocol", "none")
SLOW = (*OPTIONS, "--rehearsals", 500)

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={home}/munge.sock,cred_expire=5
StateSaveLocation={home}
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,bf_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=4000
PartitionName=other Nodes=ALL Default=YES State=DOWN
PartitionName=chosen Nodes=ALL State=UP
"""


class Cluster:
    def __init__(self, name, home):
        # `ip netns exec` would hide /sys/fs/cgroup, which slurmd looks for.
        self.inside, self.home = ("nsenter", f"--net=/run/netns/{name}"), home
        (home / "my programs").mkdir()
        self.environment = {
            **{key: value for key, value in os.environ.items() if not key.startswith("SLURM")},
            "SLURM_CONF": str(home / "slurm.conf"),
            "OMPI_MCA_oob_tcp_if_include": "lo",
            "CEVO": str(shutil.copy(BINARY, home / "my programs")),
        }

    def __call__(self, *command):
        return call(*self.inside, *command, cwd=self.home, env=self.environment)

    @contextmanager
    def daemon(self, *command):
        with (
            (self.home / f"{command[0]}.log").open("w") as log,
            subprocess.Popen([*self.inside, *command], env=self.environment, stderr=log) as process,
        ):
            try:
                yield
            finally:
                process.terminate()

    def submit(self, script, *arguments, options=(), launcher="srun"):
        """From a copy of jobs/ whose site.sh is edited as a user would."""
        jobs = self.home / f"jobs for {launcher}"
        if not jobs.exists():
            site = shutil.copytree(ROOT / "jobs", jobs) / "site.sh"
            text = site.read_text().replace("\npartition=", "\npartition=chosen")
            site.write_text(text.replace("(srun --mpi=pmix)", "(mpirun)", launcher == "mpirun"))
        shell = ("bash", "-c", 'source "$0" && sbatch --parsable --ntasks 2 "$@"', jobs / "site.sh")
        return self(*shell, *options, jobs / script, *arguments)

    def log(self, job):
        return "".join(path.read_text() for path in self.home.glob(f"slurm-{job}[._]*"))

    def finish(self, job, state="COMPLETED"):
        wait_until(lambda: not self("squeue", "--noheader", "--jobs", job))
        states = re.findall(r"JobState=(\w+)", self("scontrol", "show", "job", job))
        assert set(states) == {state}, self.log(job)


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    home = tmp_path_factory.mktemp("slurm")
    (home / "spool").mkdir()
    host = socket.gethostname().split(".")[0]
    (home / "slurm.conf").write_text(CONFIGURATION.format(host=host, home=home))
    with namespace("slurm") as name, ExitStack() as daemons:
        cluster = Cluster(name, home)
        cluster("ip", "address", "add", "127.0.0.2/8", "dev", "lo")  # or getaddrinfo fails
        cluster("mungekey", "--create", "--keyfile", home / "munge.key")
        files = {"key-file": "key", "socket": "sock", "pid-file": "pid", "seed-file": "seed"}
        paths = [f"--{option}={home}/munge.{ending}" for option, ending in files.items()]
        daemons.enter_context(cluster.daemon("munged", "--foreground", "--force", *paths))
        wait_until((home / "munge.sock").exists)
        daemons.enter_context(cluster.daemon("slurmctld", "-D"))
        wait_until(lambda: "primary controller" in (home / "slurmctld.log").read_text(), seconds=30)
        daemons.enter_context(cluster.daemon("slurmd", "-D"))
        wait_until(lambda: "idle" in cluster("sinfo"), seconds=30)
        yield cluster
        cluster("scancel", "--partition", "chosen")
        wait_until(lambda: not cluster("squeue", "--noheader"))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my runs").mkdir()
    return tmp_path / "my runs"


@pytest.fixture(scope="module")
def alone(network):
    output = network.with_name("alone.h5")
    cevo("run", network, "-o", output, *OPTIONS)
    return output


def test_a_warned_job_requeues_itself_and_a_cancelled_one_does_not(slurm, network, folder):
    def start(name, launcher):
        output = folder / f"{name} run.h5"
        job = slurm.submit("run.sbatch", network, "-o", output, *SLOW, launcher=launcher)
        wait_until(lambda: len(checkpoints(output)) > 2)
        return job, output

    warned = []
    for launcher in ("srun", "mpirun"):
        warned.append(start(launcher, launcher))
        slurm("scancel", "--batch", "--signal", "USR1", warned[-1][0])
    cancelled, unwritten = start("cancelled", "srun")
    slurm("scancel", cancelled)
    cevo("run", network, "-o", folder / "whole.h5", *SLOW)

    for job, output in warned:
        slurm.finish(job)
        log = slurm.log(job)
        assert log.count("stopped by a signal") == 1 and "on 2 ranks" in log
        assert int(re.search(r"reused (\d+) of 12 snapshots", log)[1]) > 0
        assert_same_results(output, folder / "whole.h5")
    slurm.finish(cancelled, "CANCELLED")
    assert not unwritten.exists()


def test_a_sweep(slurm, network, alone, folder):
    (folder / "a list").write_text("--seed 1\n--detector leiden --min-size 9\n")
    arguments = (folder, folder / "a list", network, *OPTIONS)
    slurm.finish(slurm.submit("sweep.sbatch", *arguments, options=("--array", "1-2")))
    assert_same_results(folder / "1.h5", alone)
    assert arrays(folder / "2.h5", "events")["size"].min() >= 9


def study(folder, *options):
    """The total's rows of cevo-scaling's table."""
    command = (sys.executable, "-m", "cevo.scaling", *folder.glob("*.h5"), *options)
    lines = call(*command, cwd=ROOT / "tools").splitlines()
    return [list(map(float, line.split()[1:])) for line in lines if line.split()[0] == "total"]


def test_the_scaling_studies(slurm, network, alone, folder):
    strong, weak = folder / "strong", folder / "weak"
    first = slurm.submit("strong-scaling.sbatch", strong, network, *OPTIONS, options=("-n", 3))
    second = slurm.submit("weak-scaling.sbatch", weak, 9000, 4, *OPTIONS, launcher="mpirun")
    slurm.finish(first)
    assert_same_results(strong / "3.h5", alone)
    totals = {n: arrays(strong / f"{n}.h5", "timings")["max"][-1] for n in (1, 2, 3)}
    expected = [[n, time, totals[1] / time, totals[1] / time / n] for n, time in totals.items()]
    rows = study(strong, "-o", folder / "plot.svg")
    assert rows == [pytest.approx(row, abs=0.006) for row in expected]
    assert "Efficiency" in (folder / "plot.svg").read_text()

    slurm.finish(second)
    assert sorted(path.name for path in weak.iterdir()) == ["1.h5", "2.h5"]
    assert len(arrays(weak / "2.h5", "snapshots")["nodes"]) == 8
    paths = [arrays(weak / f"{n}.h5", "usage")["path"].max() for n in (1, 2)]
    assert study(weak, "--project", 1e6)[1][2] == pytest.approx(2 * paths[0] / paths[1], rel=0.1)
