"""Files as users have them: packed, piped, in parts or broken."""

import bz2
import gzip
import io
import lzma
import random
import resource
import tarfile
import zipfile

import pytest
from driver import cevo, refusal, table

DRAW = random.Random(1)
ROWS = [f"{DRAW.randrange(900)} {DRAW.randrange(900)} {10**9 + 5000 * i}\n" for i in range(64000)]
TEXT = "".join(ROWS).encode()


def zipped(*members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(data):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for name, content in (("x/README.x", b"Notes"), ("x/out.x", data)):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zstd_stored(data):
    """A frame of raw blocks (RFC 8878), since Python has no zstd."""
    frame = b"\x28\xb5\x2f\xfd\x00\x58"
    for at in range(0, len(data), 100000):
        block = data[at : at + 100000]
        frame += (len(block) << 3 | (at + len(block) == len(data))).to_bytes(3, "little") + block
    return frame


PACKERS = {
    "gzip": lambda data: gzip.compress(data, 1),
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstd_stored,
    "zip": lambda data: zipped(("readme.html", "<p>"), ("edges.txt", data)),
    "tar": tarred,
}


def written(path, data):
    path.write_bytes(data)
    return path


def findings(*arguments, **options):
    """What inspect says, without the part that names the file."""
    report = cevo("inspect", *arguments, **options).stdout
    return report[report.index("\nrows ") :]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return findings(written(tmp_path_factory.mktemp("plain") / "edges", TEXT))


def test_inspect_counts_as_python_does(expected):
    ends = [row.split()[:2] for row in ROWS]
    assert f"rows        {len(ROWS)}\n" in expected
    assert f"nodes       {len({name for pair in ends for name in pair})}\n" in expected
    assert f"self-loops  {sum(u == v for u, v in ends)}," in expected
    assert "Unix seconds, in ticks of 5000s" in expected
    assert sum(int(line.split()[1]) for line in expected.splitlines() if "#" in line) == len(ROWS)


@pytest.mark.parametrize("kind", PACKERS)
def test_packed_files(tmp_path, expected, kind):
    assert findings(written(tmp_path / "edges", PACKERS[kind](TEXT)), ranks=3) == expected


@pytest.mark.parametrize("ranks", [None, 3])
def test_standard_input(expected, ranks):
    assert findings("-", input=TEXT.decode(), ranks=ranks) == expected


def test_several_files_in_any_order_and_layout(tmp_path, expected):
    turned = "".join("{2},{0},{1}\n".format(*row.split()) for row in reversed(ROWS[30000:]))
    first = written(tmp_path / "a.csv", f"time,from,to\n{turned}".encode())
    second = written(tmp_path / "b.txt", "".join(ROWS[:30000]).encode())
    assert findings(first, second, ranks=2) == expected


def test_a_folder_is_read_in_natural_order(tmp_path):
    folder = tmp_path / "steps"
    folder.mkdir()
    for name, edges in {"t10": 4, "t2": 0, "t09": 3, "t1": 1, ".hidden": 9, "README": 9}.items():
        (folder / name).write_text("".join(f"0 {i + 1}\n" for i in range(edges)))
    cevo("run", folder, "-o", tmp_path / "run.h5", "--method", "none", ranks=3)
    assert [row["edges"] for row in table(tmp_path / "run.h5", "snapshots")] == list("1034")


def test_inspect_answers_where_run_asks(tmp_path):
    text = b"from,to,sent,read\na,b,01/02/2020,02/02/2020\nb,c,01/03/2020,02/03/2020\n"
    path = written(tmp_path / "mail.csv", text)
    assert "--columns" in refusal("run", path, "-o", tmp_path / "run.h5")
    report = cevo("inspect", path, ranks=2).stdout
    assert "assumes --columns 1,2,3" in report
    assert "assumes --time-format dmy" in report
    assert "2020-02-01 to 2020-04-01" in report


def with_row(row):
    return "".join([*ROWS[:40000], row, *ROWS[40000:], row]).encode()


FAULTS = {
    "empty": (lambda: b"", "is empty"),
    "binary": (lambda: random.Random(2).randbytes(50000), "binary"),
    "utf-16": (lambda: TEXT.decode().encode("utf-16"), "UTF-16"),
    "cut off": (lambda: PACKERS["gzip"](TEXT)[:-99], "cut off"),
    "short row": (lambda: with_row("1 2\n"), ":40001: the row has 2 fields"),
    "bad time": (lambda: PACKERS["gzip"](with_row("1 2 soon\n")), ":40001: the time 'soon'"),
    "self-loops": (lambda: b"1 1 5\n2 2 6\n", "only self-loops"),
    "tiny window": (lambda: TEXT, "more snapshots than the limit"),
    "long name": (lambda: with_row("x" * 5000 + " 1 2\n"), ":40001: the source 'xxx"),
    "long first line": (lambda: gzip.compress(b"x" * 2**20) * 1024, ":1: the line is longer"),
    "long line": (lambda: TEXT + b"x" * 2**24, ":64001: the line is longer"),
    "two members": (lambda: zipped(("a", TEXT), ("b", TEXT)), "several files"),
    "workbook": (lambda: zipped(("[Content_Types].xml", "<x/>")), "save the sheet as CSV"),
}


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gives_one_message(tmp_path, fault, ranks):
    make, cause = FAULTS[fault]
    path = written(tmp_path / "edges", make())
    assert cause in refusal("run", path, "--window", "1s", "-o", tmp_path / "run.h5", ranks=ranks)
    assert list(tmp_path.iterdir()) == [path]
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 2**19  # KiB
