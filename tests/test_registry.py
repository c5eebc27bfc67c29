import hashlib
import lzma
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from torchcog import UserError
from torchcog.data import registry
from torchcog.data.registry import Source, locate

ALL_LANGUAGES = b"language\tform\r\nAka\tla\r\nBeo\tra\r\n"
CHOSEN = b"language\tx\nBeo\t1\n"
SUBSET = b"language\tform\r\nBeo\tra\r\n"


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """The folder of a local server that stands in for upstream, with an empty cache beside it."""
    folder = tmp_path / "upstream"
    folder.mkdir()
    (folder / "all").write_bytes(ALL_LANGUAGES)
    (folder / "chosen").write_bytes(CHOSEN)
    entries = [
        ("one", "all", ALL_LANGUAGES),
        ("table2/abvd", "all", SUBSET),
        ("_abvd_languages", "chosen", CHOSEN),
    ]
    sources = {
        n: Source(n, f"{n}.tsv", file, hashlib.sha256(x).hexdigest(), "CC0", "") for n, file, x in entries
    }
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.delenv("TORCHCOG_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(registry, "UPSTREAM_URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setattr(registry, "sources", lambda: sources)
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    yield folder
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once_and_again_if_damaged(upstream):
    [path] = locate("one")
    path.write_text("damaged")
    assert locate("one")[0].read_bytes() == ALL_LANGUAGES
    (upstream / "all").unlink()
    assert locate("one") == [path]


def test_abvd_is_cut_down_to_the_papers_languages(upstream):
    assert locate("table2")[0].read_bytes() == SUBSET


@pytest.mark.parametrize(
    ("content", "message"), [(b"other", "wrong checksum"), (None, "could not be downloaded")]
)
def test_a_failed_download_leaves_nothing(upstream, tmp_path, content, message):
    (upstream / "all").write_bytes(content) if content else (upstream / "all").unlink()
    with pytest.raises(UserError, match=message):
        locate("one")
    assert list((tmp_path / "cache").iterdir()) == []


def test_names_resolve_under_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHCOG_DATA", str(tmp_path))
    with pytest.raises(UserError, match=r"listss17\.zip: no such file; put it there"):
        locate("asjp17")
    monkeypatch.delenv("TORCHCOG_DATA")
    with pytest.raises(UserError, match="cannot be downloaded"):
        locate("asjp20")


def test_the_checksums_are_those_of_the_public_files(real_data):
    assert len(locate("table2")) == len(locate("cleaned")) == 16
    for source in registry.sources().values():
        content = (real_data / source.path).read_bytes()
        content = lzma.decompress(content) if source.path.endswith(".xz") else content
        assert hashlib.sha256(content).hexdigest() == source.sha256


def test_a_file_is_taken_from_a_downloaded_archive(upstream):
    with zipfile.ZipFile(upstream / "both.zip", "w") as archive:
        archive.writestr("folder/other.txt", ALL_LANGUAGES)
        archive.writestr("folder/wanted.txt", CHOSEN)
    checksum = hashlib.sha256(CHOSEN).hexdigest()
    registry.sources()["packed"] = Source("packed", "packed.txt", "both.zip!wanted.txt", checksum, "CC0", "")
    assert locate("packed")[0].read_bytes() == CHOSEN
