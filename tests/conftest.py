import os
from pathlib import Path

import hypothesis
import pytest
import torch
from toy_texts import toy, toy_names, toy_treebank, zipf  # noqa: F401

import torchcog
from torchcog.dp import backend

if "TORCHCOG_DATA" in os.environ:  # tests change the working directory
    os.environ["TORCHCOG_DATA"] = str(Path(os.environ["TORCHCOG_DATA"]).resolve())
if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"  # read when a kernel is defined

# The same examples on every run, unless HYPOTHESIS_EXAMPLES asks for a search.
hypothesis.settings.register_profile(
    "torchcog",
    max_examples=int(os.environ.get("HYPOTHESIS_EXAMPLES", 60)),
    derandomize="HYPOTHESIS_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("torchcog")


@pytest.fixture(autouse=True)
def _keep_thread_count():
    threads = torch.get_num_threads()
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """The records of outputs go to the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("TORCHCOG_DATA")
    if not folder or not (Path(folder) / "wordlists").is_dir():
        pytest.skip("needs the public data in $TORCHCOG_DATA")
    return Path(folder)


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes under a name and returns the path."""

    def write(content, name="words.tsv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture
def table(write):
    """Reads a word list from rows whose cells are separated by |."""

    def table(*rows, **options):
        return torchcog.read_wordlist(write("\n".join(rows).replace("|", "\t") + "\n"), **options)

    return table


@pytest.fixture(params=["numba", "triton"])
def device(request, monkeypatch):
    """Runs a test on each back end. Without a GPU, Triton's interpreter runs the kernels on CPU tensors."""
    if request.param == "numba":
        return "cpu"
    pytest.importorskip("triton")
    if torch.cuda.is_available():
        return "cuda"
    from torchcog.dp import cuda

    monkeypatch.setattr(backend, "_loops", lambda *_: (cuda, torch.device("cpu")))
    return "cpu"
