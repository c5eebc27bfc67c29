"""Whatever a file holds, a reader gives a result or an error that names the file."""

import gzip
import io
import shutil
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_texts import as_columns, toy_labelled, toy_trees

import torchcog
from torchcog.cognates.io.tables.orthography_profile import read_profile
from torchcog.cognates.models.pmi_lang.matrix import read_matrix
from torchcog.core.checkpoint import load_checkpoint
from torchcog.downstream.embeddings.parallel import read_parallel
from torchcog.downstream.embeddings.vec_files import read_vec
from torchcog.tagging.models.transfer.hints import read_hints

CASES = Path(__file__).parents[1] / "cases"
TABLE = "ID\tTAXON\tGLOSS\tIPA\tCOGID\n1\tA\teye\tmata\t1\n2\tB\teye\tma, ta (x)\t1\n3\tC\teye\tku\t-2\n"
PIECES = [
    *"\t\n\r,;\"' #@/_-+.0()[]%\\\0é²٣\u0301\ufeff\u2028\x85",
    "\n\n",
    "-1",
    "9" * 30,
    "ID",
    "NOUN",
    "B-",
]


def cluster(path):
    return torchcog.cluster(path, "ldn").write(io.StringIO())


def sets(path):
    return torchcog.read_cognates(path).write(io.StringIO(), "edictor")


READERS = {
    "words.tsv": (cluster, TABLE),
    "sets.csv": (sets, TABLE.replace(", ta", "").replace("\t", ",")),
    "words.tsv.gz": (cluster, gzip.compress(TABLE.encode(), mtime=0)),
    "wide.csv": (cluster, "Concept;Aka;Beo;Cia\neye;mata;mato;ku\near;tali;?;təli\n"),
    "asjp.txt": (cluster, (CASES / "asjp_native.txt").read_bytes()),
    "pairs.txt": (torchcog.read_pairs, "maNa\tmata\nku\tkw~u\n"),
    "matrix.csv": (read_matrix, ",p,b,f\np,1,2,3\nb,2,1,-1.5\nf,3,-1.5,1\n"),
    "profile.tsv": (read_profile, "Grapheme\tIPA\nch\ttʃ\n^a\ta\nh\tNULL\n"),
    "text.txt": (torchcog.read_corpus, "She said: “It's 3.5 km.” Then www.a.org/b, well-known…\nNext one.\n"),
    "book.usfm": (torchcog.read_corpus, (CASES / "usfm_markers.usfm").read_bytes()),
    "toolbox.txt": (torchcog.read_corpus, (CASES / "toolbox.txt").read_bytes()),
    "wrapped.txt": (torchcog.read_corpus, (CASES / "hyphenated_line_ends.txt").read_bytes()),
    "slashed.txt": (torchcog.read_corpus, "a/DET b/NOUN ./PUNCT\nc/VERB\n"),
    "trees.conllu": (torchcog.read_treebank, toy_trees(2)),
    "names.txt": (torchcog.read_names, as_columns(toy_labelled(2))),
    "hints.tsv": (read_hints, "WORD\tTAG\nthe\tDET\nmill\tNOUN/VERB\n"),
    "en.vec": (read_vec, "2 2\nthe 0.5 -1e-3\nof 1 2\n"),
    "parallel.txt": (lambda path: read_parallel(str(path), str(path)), "a b.\nc\n"),
    "model.safetensors": (load_checkpoint, (CASES / "format_1.safetensors").read_bytes()),
}


def damaged(content):
    """A few stretches replaced by anything, or by what means something in a file."""
    pieces = st.sampled_from([b"", *map(str.encode, PIECES)]) | st.binary(max_size=4)
    edits = st.tuples(st.integers(0, len(content)), st.sampled_from([0, 0, 1, 1, 2, 5, 20, 10**6]), pieces)

    def apply(edits, content=content):
        for start, length, piece in edits:
            content = content[:start] + piece + content[start + length :]
        return content

    return st.lists(edits, min_size=1, max_size=4).map(apply)


@contextmanager
def result_or_clear_error(name):
    try:
        yield
    except torchcog.UserError as error:
        assert name in str(error)


@pytest.mark.parametrize("name", READERS)
@given(st.data())
def test_files(write, name, data):
    read, content = READERS[name]
    content = content.encode() if isinstance(content, str) else content
    path = write(data.draw(st.one_of(*[damaged(content)] * 3, st.binary(max_size=200))), name)
    with result_or_clear_error(name):
        read(path)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("written")).joinpath("words.tsv").write_text(TABLE)
    for name in ("words.xlsx", "cldf/"):
        torchcog.cluster(folder / "words.tsv", "ldn").write(f"{folder}/{name}")
    return folder


@given(st.data())
def test_workbooks(written, write, data):
    content = (written / "words.xlsx").read_bytes()
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
        hit = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", None]))
        for name in book.namelist():
            copy.writestr(name, data.draw(damaged(book.read(name))) if name == hit else book.read(name))
    with result_or_clear_error("words.xlsx"):
        cluster(write(packed.getvalue() if hit else data.draw(damaged(content)), "words.xlsx"))


@given(st.data())
def test_cldf(written, tmp_path, data):
    folder = shutil.copytree(written / "cldf", tmp_path / "dataset", dirs_exist_ok=True)
    file = folder / data.draw(st.sampled_from(sorted(path.name for path in folder.iterdir())))
    file.write_bytes(data.draw(damaged(file.read_bytes())))
    with result_or_clear_error("dataset"):
        cluster(folder)
