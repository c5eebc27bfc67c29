"""The manual's commands, Python examples and notebooks run, and its links lead somewhere."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from command_lines import jobs_of
from toy_texts import as_columns, toy_labelled, toy_trees

import torchcog
from torchcog.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PUBLIC_DATA = re.compile(r"asjp|table2|cleaned|jaeger|data=ud")
SHOWN_FILE = re.compile(r'```\w+ title="(.*?)"\n(.*?)```', re.DOTALL)  # one that the reader is told to save
# A command with one of these gets further settings, so that it takes seconds.
SHORTCUTS = {
    "model=pmi_lang data": "doculect_pairs=3000 passes=1 trials=0",
    "model=adaptive data": "steps=20",
    "cluster asjp17": "model=ldn",
    "aline,sca,lexstat data": "data=table2/kamasau,cleaned/kamasau",
    "m=32,256 alpha": "eval=table2/kamasau",
    "model=cipher_avg": "restarts=2 iterations=10",
    "model=transfer data=text.txt": "parents=[related.conllu] members=1 steps=5",
    "model=name_tagger": "steps=5",
    "model=parser": "steps=5",
    "model=parser data=ud": "parents=ud/de/de_pud-ud-test",
    "sweeper=optuna": "hydra.sweeper.n_trials=2",
}


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def sample_lists():
    """The sample without its sets, with its sets but without Dutch, and the Dutch words alone."""
    sample = torchcog.read_wordlist("sample")
    words = list(zip(sample.doculects, sample.concepts, sample.spellings, strict=True))
    coded = [(*word, label) for word, label in zip(words, sample.column("cognates"), strict=True)]
    titles = "DOCULECT", "CONCEPT", "IPA"
    return {
        "words.csv": delimited(",", titles, words),
        "coded.tsv": delimited("\t", (*titles, "COGID"), [word for word in coded if word[0] != "Dutch"]),
        "dutch.csv": delimited(",", titles, [word for word in words if word[0] == "Dutch"]),
    }


def delimited(separator, titles, rows):
    return "".join(separator.join(row) + "\n" for row in [titles, *rows])


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))  # a class of the user's adds the working directory
    story = "\n".join(map(" ".join, torchcog.read_corpus("sample")))
    files = sample_lists() | dict.fromkeys(("text.txt", "new.txt", "corpus/story.txt"), story)
    files |= {name: toy_trees(50, seed) for seed, name in enumerate(("related.conllu", "gold.conllu"))}
    files |= {
        name: as_columns(toy_labelled(50, seed)) for seed, name in enumerate(("names.txt", "more_names.txt"))
    }
    for page in PAGES:
        files |= dict(SHOWN_FILE.findall(page.read_text("utf-8")))
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, "utf-8")
    yield
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=page_id)
def test_the_commands_run(page, users_files, request):
    """Experiments take many minutes, so only their settings are checked; .ci/check-install covers pip."""
    script = blocks(page, "sh").replace("\\\n", "")
    lines = [line for line in script.splitlines() if not line.startswith("pip ")]
    if any(PUBLIC_DATA.search(line) and "experiment=" not in line for line in lines):
        request.getfixturevalue("real_data")
    for line in lines:
        verb, *arguments = shlex.split(re.sub(r"^python (\w+)\.py|^torchcog ", r"\1", line), comments=True)
        if "sweeper=optuna" in line:
            pytest.importorskip("hydra_plugins.hydra_optuna_sweeper")
        if "experiment=" in line:
            assert jobs_of(verb, arguments), line
        else:
            shortcuts = [x for key, settings in SHORTCUTS.items() if key in line for x in settings.split()]
            assert main([verb, *arguments, *shortcuts]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page for page in map(page_id, PAGES[1:]) if f"]({page})" not in readme] == []


def test_the_profile_of_the_guide_gives_the_sounds_that_it_shows(users_files):
    words = torchcog.read_wordlist("spelled.csv", profile="profile.csv")
    assert f"`{' '.join(words.segments[-1])}`" in (ROOT / "docs/guides/spelling-to-ipa.md").read_text("utf-8")


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs_and_plots(path, tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbclient.execute(nbformat.read(path, 4), cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_the_python_examples_give_what_their_comments_say(users_files):
    code = "".join(blocks(page, "python") for page in PAGES if page.name != "architecture.md")
    code, n_claims = re.subn(r"(?m)^(.*)  # == (.*)$", r"assert (found := \1) == \2, found", code)
    assert n_claims > 0
    exec(code, {})
