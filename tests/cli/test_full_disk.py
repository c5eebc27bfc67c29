import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import torchcog

resource = pytest.importorskip("resource")


@contextmanager
def full_disk(room=100):
    """No file can grow beyond `room` bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture(scope="module")
def coded(tmp_path_factory):
    torchcog.cluster("sample").write(path := tmp_path_factory.mktemp("coded") / "coded.tsv")
    return path


@pytest.mark.parametrize(
    "command",
    [
        *(f"cluster sample -o out{suffix}" for suffix in (".tsv", ".csv", ".xlsx", "/")),
        *(f"export coded.tsv -o out.{suffix}" for suffix in ("nex", "nwk", "phy", "html", "graphml")),
        *(f"tag sample -o out.{suffix}" for suffix in ("conllu", "txt.gz", "tsv.xz")),
        "train out=out",
        "train -m m=8,16 out=out",
    ],
)
def test_a_full_disk_gets_a_message_and_leaves_no_part_of_a_file(run, coded, command):
    shutil.copy(coded, "coded.tsv")
    with full_disk():
        last = run(command, status=1).err.splitlines()[-1]
    assert "cannot be written" in last
    assert [path.name for path in Path().iterdir()] == ["coded.tsv"]


def test_an_earlier_result_survives(run):
    Path("out.tsv").write_text("earlier")
    with full_disk():
        run("cluster sample -o out.tsv", status=1)
    assert Path("out.tsv").read_text() == "earlier"
