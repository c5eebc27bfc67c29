"""Names for public data, such as `asjp17` or `ud/fr`, and the files that they stand for.

sources.tsv pins each file to an upstream commit and a checksum, and credits it. A file is taken from the
folder $TORCHCOG_DATA if that is set, and is otherwise downloaded into the user's cache.
"""

import csv
import os
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from torchcog.core.errors import UserError
from torchcog.core.files import written_whole
from torchcog.core.progress import log

DATA_FOLDER = Path(__file__).parent
SHIPPED_WEIGHTS = DATA_FOLDER / "weights"
UPSTREAM_URL = "https://raw.githubusercontent.com/"


class Source(NamedTuple):
    """One public file: a row of sources.tsv."""

    name: str  # such as table2/mayan; each part before a slash names a group of files
    path: str  # under $TORCHCOG_DATA or the cache
    upstream: str  # repository/commit/path, and !name within a zip; empty if it cannot be downloaded
    sha256: str  # of the upstream file; an .xz file under $TORCHCOG_DATA is a compressed copy of it
    licence: str
    credit: str
    role: str = ""  # in a language's files, `eval` marks the one to score
    family: str = ""  # of a coded word list; several are separated by ;
    encoding: str = ""  # if it is not UTF-8


@cache
def sources() -> dict[str, Source]:
    """Every public file, by its name."""
    lines = (DATA_FOLDER / "sources.tsv").read_text(encoding="utf-8").splitlines()
    return {row["name"]: Source(**row) for row in csv.DictReader(lines, delimiter="\t", restval="")}


def registry_files(name: str | Path) -> list[Source]:
    """The public files that a name stands for. There are none if the user has a file of that name."""
    if isinstance(name, Path) or Path(name).expanduser().is_file():
        return []
    return [source for key, source in sources().items() if f"{key}/".startswith(f"{name}/")]


def encoding_of(name: str | Path, given: str | None) -> str | None:
    """The encoding in which to read the files behind a name, or None for Unicode.

    The `given` encoding holds only for the user's files, since that of public data is known.
    """
    if members := registry_files(name):
        return members[0].encoding or None
    return None if name == "sample" and not Path(name).is_file() else given


def locate(name: str | Path, sample: str = "sample.tsv") -> list[Path]:
    """The files behind a path or a name: one (`asjp17`, `table2/mayan`) or several (`table2`, `ud/fr`).

    The name "sample" stands for the file in this folder that `sample` names. A missing path is returned as it
    is, for its reader to report, unless it looks like a mistyped name.
    """
    path = Path(name).expanduser()
    if isinstance(name, Path) or path.is_file():
        return [path]
    if name == "sample":
        return [DATA_FOLDER / sample]
    members = registry_files(name)
    if not members and not path.suffix and not path.exists():
        datasets = (key.partition("/")[0] for key in sources() if not key.startswith("_"))
        names = ", ".join(["sample", *dict.fromkeys(datasets)])
        raise UserError(f"{name}: no such file or dataset; give a path or one of {names}")
    return [_fetch(source) for source in members] or [path]


def _fetch(source: Source) -> Path:
    """The local copy of a public file. It is downloaded if the cache lacks it or has it damaged."""
    if folder := os.environ.get("TORCHCOG_DATA"):
        path = Path(folder).expanduser() / source.path
        if not path.is_file():
            raise UserError(f"{path}: no such file; put it there, or unset TORCHCOG_DATA to download it")
        return path
    if not source.upstream:
        raise UserError(f"{source.name}: cannot be downloaded; put it at $TORCHCOG_DATA/{source.path}")

    import pooch  # slow to import, and rarely needed

    path = Path(pooch.os_cache("torchcog")) / source.path.removesuffix(".xz")
    if not path.is_file() or pooch.file_hash(path) != source.sha256:
        url, _, member = (UPSTREAM_URL + source.upstream).partition("!")
        log.info(f"downloading {source.name} ({source.credit}; licence: {source.licence})")
        with written_whole(path) as draft:
            try:
                pooch.HTTPDownloader(timeout=30)(url, draft, None)
            except OSError as error:
                problem = f"could not be downloaded ({type(error).__name__})"
                raise UserError(f"{url}: {problem}; check the network, or set TORCHCOG_DATA") from error
            if member and zipfile.is_zipfile(draft):
                draft.write_bytes(_unzipped(draft, member))
            if source.name == "table2/abvd":
                draft.write_bytes(_keep_languages(draft.read_bytes(), _fetch(sources()["_abvd_languages"])))
            if pooch.file_hash(draft) != source.sha256:
                raise UserError(f"{url}: the download has the wrong checksum; try again")
    return path


def _unzipped(path: Path, member: str) -> bytes:
    """The content of the archive's file with this name, in whatever folder it lies."""
    with zipfile.ZipFile(path) as archive:
        return b"".join(archive.read(name) for name in archive.namelist() if Path(name).name == member)


def _keep_languages(table: bytes, language_list: Path) -> bytes:
    """The rows of a table whose first cell is also a first cell in the file `language_list`.

    This cuts ABVD down to the paper's 100 languages. The header stays, since both start with `language`.
    """
    languages = {line.partition(b"\t")[0] for line in language_list.read_bytes().splitlines()}
    return b"".join(line for line in table.splitlines(keepends=True) if line.partition(b"\t")[0] in languages)
