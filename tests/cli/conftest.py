import pytest
from driver import cevo


@pytest.fixture(scope="session")
def network(tmp_path_factory):
    """A generated network of 12 steps; its truth is beside it."""
    path = tmp_path_factory.mktemp("network") / "edges.txt"
    cevo("generate", "-o", path, "--edges", 30000, "--steps", 12)
    return path
