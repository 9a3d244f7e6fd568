"""cevo installed elsewhere: by CMake, from the Debian package, and from the Python wheel."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from driver import BINARY, ROOT, cevo

BUILD = Path(BINARY).parent
VERSION = cevo("--version").stdout.split()[1]


def output(*command, **options):
    return subprocess.check_output([str(word) for word in command], text=True, **options)


def check_prefix(prefix, folder):
    for name in ("man/man1/cevo.1", "bash-completion/completions/cevo", "doc/cevo/tutorial.md"):
        assert (prefix / "share" / name).stat().st_size > 0
    deck = prefix / "share/cevo/inputs/sample.ini"
    command = (prefix / "bin/cevo", "run", "--deck", deck, "--method", "none", "-o", "run.h5")
    assert "communities in" in output(*command, cwd=folder)


def test_cmake_installs_a_program_that_runs(tmp_path):
    output("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    check_prefix(tmp_path / "prefix", tmp_path)


@pytest.mark.skipif(not sys.executable.startswith("/usr/bin/"), reason="not the system's libraries")
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="not Debian or Ubuntu")
def test_the_debian_package_names_its_libraries_and_runs(tmp_path):
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob(f"cevo_{VERSION}_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    for need in ("openmpi-bin", "petsc", "scalapack", "hdf5-openmpi", "igraph", "xgboost", "glib"):
        assert need in depends
    assert not re.search(r"-dev\b", depends)
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    check_prefix(tmp_path / "root/usr", tmp_path)


def test_the_wheel_has_the_programs_version_and_writes_a_report(run, tmp_path):
    source, site = shutil.copytree(ROOT / "tools", tmp_path / "tools"), tmp_path / "site"
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
    output(*pip, "wheel", "--no-index", "--no-deps", "--no-build-isolation", source, cwd=tmp_path)
    shutil.rmtree(source)
    wheel = tmp_path / f"cevo-{VERSION}-py3-none-any.whl"
    output(*pip, "install", "--no-index", "--no-deps", "--target", site, wheel)
    (command,) = site.glob("**/bin/cevo-report")
    output(command, run, "-o", "a.html", cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert "What will happen next" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (site / "cevo/py.typed").exists()
