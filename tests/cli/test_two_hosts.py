"""A run between two network namespaces, which have no shared memory transport between them."""

import os

from driver import BINARY, arrays, cevo
from namespaces import call, namespace, require
from running import LIGHT, assert_same_results

require()

OPTIONS = (*LIGHT, "--protocol", "none")


def test_two_hosts_over_tcp_give_the_answer_of_one_rank(network, tmp_path):
    """Three ranks share each snapshot of the second run, so PETSc and ScaLAPACK cross too."""
    with namespace("near") as near, namespace("far") as far:
        call("ip", "-n", near, "link", "add", "wire", "type", "veth", "peer", "wire", "netns", far)
        for name, address in ((near, "192.0.2.1/24"), (far, "192.0.2.2/24")):
            call("ip", "-n", name, "address", "add", address, "dev", "wire")
            call("ip", "-n", name, "link", "set", "wire", "up")
        agent = tmp_path / "agent"  # in place of ssh
        agent.write_text(
            f'#!/bin/sh\nshift\nexec ip netns exec {far} unshare --uts sh -c "hostname far; $*"\n'
        )
        agent.chmod(0o755)
        variables = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_pml": "ob1"}
        variables |= {"OMPI_MCA_plm_rsh_agent": str(agent), "PRTE_MCA_plm_ssh_agent": str(agent)}
        # Allowed to oversubscribe, Open MPI 5 would put every rank on the first host.
        variables["PRTE_MCA_rmaps_default_mapping_policy"] = "slot"
        inside = ("ip", "netns", "exec", near)
        hosts = ("--host", "192.0.2.1:1,192.0.2.2:2", "-n", 3)
        launcher = (*inside, os.environ.get("MPIEXEC", "mpiexec"), *hosts, BINARY)
        for extra in ((), ("--window", "300d", "--method", "mcep,mfpsf")):
            run = ("run", network, "--force", *OPTIONS, *extra, "-o")
            cevo(*run, tmp_path / "one.h5")
            call(*launcher, *run, tmp_path / "two.h5", env=os.environ | variables)
            assert_same_results(tmp_path / "two.h5", tmp_path / "one.h5")
        carried = int(call(*inside, "cat", "/sys/class/net/wire/statistics/tx_bytes"))
    usage = arrays(tmp_path / "two.h5", "usage")
    assert carried > usage["sent"][usage["rank"] == 0].sum() > 100_000
