"""The lines of a text in a file that is already open, as text or as bytes."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from torchcog.core.errors import UserError
from torchcog.core.text import stream_lines

# The name cannot tell whether the bytes are compressed, since a file from `gzip.open` keeps its .gz.
SUFFIX_OF_SIGNATURE = {b"\x1f\x8b": ".gz", b"\xfd7zXZ": ".xz"} | {b"BZh%d1AY" % n: ".bz2" for n in range(10)}


def name_and_lines(file: IO[Any], encoding: str | None) -> tuple[Path, list[str]]:
    """Read the rest of `file`, which stays open. `encoding` applies only if it gives bytes.

    Returns the path that it was opened from, or else a name for messages, and its lines without line breaks.
    """
    name = getattr(file, "name", None)
    path = Path(name if isinstance(name, str | Path) else "the open file")
    try:
        content = file.read()
    except (OSError, EOFError, ValueError) as error:
        raise UserError(f"{path}: cannot be read ({error}); open it with 'rb', or give its path") from error
    if not content:
        raise UserError(f"{path}: is empty, or was read to its end; give a text, or call seek(0)")
    if isinstance(content, str):
        content = content.encode("utf-8-sig", "surrogatepass")  # the byte order mark overrules `encoding`
    suffixes = (suffix for signature, suffix in SUFFIX_OF_SIGNATURE.items() if content.startswith(signature))
    with TemporaryDirectory() as folder:  # so that it is unpacked, decoded and checked exactly as a path is
        copy = Path(folder, "copy" + next(suffixes, ".zip" if path.suffix.lower() == ".zip" else ""))
        copy.write_bytes(content)
        try:
            return path, list(stream_lines(copy, encoding))
        except UserError as error:
            raise UserError(str(error).replace(str(copy), str(path))) from None
