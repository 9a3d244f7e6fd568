import os
from collections import Counter

import pytest
from driver import QUICK, ROOT, cevo, read_edges

os.environ["PYTHONPATH"] = str(ROOT / "tools")

# What HTML, a template or matplotlib's mathtext would misread.
MARKUP = ["</script><img src=x onerror=alert(1)>", "$\\frac{$", "&amp;{{7*7}}", "北京\a<!--", "00"]


@pytest.fixture(scope="session")
def edges(tmp_path_factory):
    """A generated network, in which every name would do harm if taken for markup."""
    path = tmp_path_factory.mktemp("offline") / "<b>edges.csv"
    cevo("generate", "-o", path, "--edges", 24000, "--steps", 10)
    plain = sorted(read_edges(path), key=lambda edge: edge[2])
    names = {node: MARKUP[int(node) % len(MARKUP)] + node for *ends, _ in plain for node in ends}
    ((busiest_of_late, _),) = Counter(u for u, _, _ in plain[-1000:]).most_common(1)
    names[busiest_of_late] = "<script>"
    rows = [f"{names[u]},{names[v]},{time}\n" for u, v, time in plain]
    path.write_text("source,target,time\n" + "".join(rows), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def run(edges):
    path = edges.with_name("run.h5")
    options = ("--method", "mcep,mfpsf", "--dimensions", 4, "--keep-embeddings", *QUICK)
    cevo("run", edges, "--window", "30d", *options, "-o", path)
    return path
