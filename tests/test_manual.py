"""The manual's commands, Python examples and notebooks run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from command_lines import jobs_of
from toy_texts import as_columns, toy_labelled, toy_trees

import torchcog
from torchcog.cli.main import main
from torchcog.data.registry import DATA_FOLDER

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PUBLIC_DATA = re.compile(r"asjp|table2|cleaned|jaeger|data=ud")
# A command with one of these gets further settings, so that it takes seconds.
SHORTCUTS = {
    "model=pmi_lang data": "doculect_pairs=3000 passes=1 trials=0",
    "model=adaptive data": "steps=20",
    "cluster asjp17": "model=ldn",
    "aline,sca,lexstat data": "data=table2/kamasau,cleaned/kamasau",
    "m=32,256": "eval=table2/kamasau",
    "model=cipher_avg": "restarts=2 iterations=10",
    "model=transfer data=text.txt": "parents=[related.conllu] members=1 steps=5",
    "model=name_tagger": "steps=5",
    "model=parser": "steps=5",
    "model=parser data=ud": "parents=ud/de/de_pud-ud-test",
}


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA_FOLDER / "sample.tsv", "words.tsv")
    torchcog.read_cognates("sample").write("words.xlsx")
    story = "\n".join(map(" ".join, torchcog.read_corpus("sample")))
    Path("corpus").mkdir()
    files = dict.fromkeys(("text.txt", "new.txt", "other.txt", "corpus/story.txt"), story)
    files |= {name: toy_trees(50, seed) for seed, name in enumerate(("related.conllu", "gold.conllu"))}
    files |= {
        name: as_columns(toy_labelled(50, seed)) for seed, name in enumerate(("names.txt", "more_names.txt"))
    }
    for name, content in files.items():
        Path(name).write_text(content, "utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_run(page, users_files, request):
    """Experiments take many minutes, so only their settings are checked; .ci/check-install covers pip."""
    lines = [line for line in blocks(page, "sh").splitlines() if not line.startswith("pip ")]
    if any(PUBLIC_DATA.search(line) and "experiment=" not in line for line in lines):
        request.getfixturevalue("real_data")
    for line in lines:
        verb, *arguments = shlex.split(re.sub(r"^python (\w+)\.py|^torchcog ", r"\1", line), comments=True)
        if "experiment=" in line:
            assert jobs_of(verb, arguments), line
        else:
            shortcuts = [x for key, settings in SHORTCUTS.items() if key in line for x in settings.split()]
            assert main([verb, *arguments, *shortcuts]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs_and_plots(path, tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbclient.execute(nbformat.read(path, 4), cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_the_python_examples_give_what_their_comments_say(users_files):
    code = blocks(ROOT / "README.md", "python") + blocks(ROOT / "docs/python.md", "python")
    code, n_claims = re.subn(r"(?m)^(.*)  # == (.*)$", r"assert (found := \1) == \2, found", code)
    assert n_claims > 0
    exec(code, {})
