import json
import subprocess
import sys
from pathlib import Path

import pytest
from command_lines import jobs_of

import torchcog

NAMES = "train model=name_tagger steps=40 tags=none"
PARSER = "train model=parser steps=40 parents=parent.conllu data=child.conllu"


def scores(folder):
    return json.loads(Path(folder, "metrics.json").read_text())["datasets"]


@pytest.fixture
def treebanks(toy_treebank):
    return toy_treebank("parent.conllu"), toy_treebank("child.conllu", seed=1, suffix="zzz")


def test_names_from_training_to_new_text(run, toy_names, write):
    toy_names()
    trained = run(f"{NAMES} data=names.txt tags=transfer out=run")
    assert "160 sentences to learn from, 20 to choose the weights and 20 to score" in trained.err
    assert scores("run")["names"]["f"] > 0.9
    assert "has learned from this text" in run("evaluate checkpoint=run data=names.txt out=seen").err
    toy_names("new.txt", seed=1)
    assert "has learned" not in run("evaluate checkpoint=run data=new.txt out=new").err
    assert list(scores("new")["new"]) == ["precision", "recall", "f"]

    write("ti Kunam Pamot salet Matoby.\n", "my text, 1.txt")
    found = run("names", "my text, 1.txt", "checkpoint=run").out
    assert found == "ti\tO\nKunam\tB-PER\nPamot\tI-PER\nsalet\tO\nMatoby\tB-LOC\n.\tO\n\n"
    assert "is the input" in run("names new.txt -o new.txt checkpoint=run", status=1).err
    assert "model=parser" in run("parse new.txt checkpoint=run", status=1).err
    assert "give one of word lists" in run("cluster sample checkpoint=run", status=1).err
    assert "holds name_tagger, a model of names" in run("tag sample checkpoint=run", status=1).err


def test_a_process_that_has_trained_ends_quietly(toy_names, tmp_path):
    command = [sys.executable, "-m", "torchcog", *NAMES.split(), f"data={toy_names()}", "out=run"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stderr.endswith(b"wrote run\n")


def test_files_take_their_roles_from_their_names(run, toy_names):
    Path("data").mkdir()
    for seed, (name, n) in enumerate({"contest-train": 50, "Dev1": 11, "x_test": 12}.items()):
        toy_names(f"data/{name}.txt", n, seed)
    trained = run(f"{NAMES} data=data out=run")
    assert "50 sentences to learn from, 11 to choose the weights and 12 to score" in trained.err
    run("evaluate checkpoint=run data=data out=again")
    assert scores("run") == scores("again")
    assert list(scores("run")) == ["x_test"]


def test_trees_from_training_to_new_text(run, treebanks, write):
    run(f"{PARSER} tags=gold out=run")
    run("evaluate checkpoint=run data=child.conllu model=parser decoder=projective out=again")
    assert scores("run") == scores("again") == {"child": {"uas": 1, "las": 1}}
    for settings, decoder in (("", "projective"), ("decoder=mst", "mst")):
        run(f"evaluate checkpoint=again data=child.conllu model=parser {settings} out={decoder}")
        assert torchcog.Parser.load(decoder).decoder == decoder
    assert "own tags are kept" in run("parse child.conllu -o out.conllu checkpoint=run").err
    assert Path("out.conllu").read_text() == treebanks[1].read_text().replace(":pass", "")

    write("kazzz tapazzz runetzzz.\n", "raw.txt")
    run("parse raw.txt -o raw.conllu checkpoint=run decoder=projective")
    [words] = torchcog.read_treebank("raw.conllu")
    assert [word.head for word in words].count(0) == 1
    assert words[-1][:2] == (".", "PUNCT")
    assert "has no trees" in run("evaluate checkpoint=run data=raw.txt", status=1).err


def test_a_stored_tagger_is_taken_as_it_is(run, treebanks, write):
    write("kazzz\tINTJ\n", "hints.tsv")
    run("train model=transfer data=child.conllu hints=hints.tsv out=tagger")
    run(f"{PARSER} tagger=tagger steps=2 out=run")
    assert torchcog.Parser.load("run").parse([["kazzz"]])[0][0].tag == "INTJ"


def test_a_text_without_trees_trains_a_parser(run, treebanks, toy):
    toy()
    assert "nothing is scored" in run(f"{PARSER} data=toy.txt steps=2 out=run").err
    assert torchcog.Parser.load("run").pos_tagger.name == "transfer"


def test_a_sweep_shares_networks_and_reports(run, treebanks):
    swept = run(f"{PARSER} -m steps=5 tags=gold,cipher,none report=trees out=sweep")
    assert swept.err.count("learning from the trees") == 2
    run(f"{PARSER} steps=5 tags=cipher_avg out=alone")
    assert Path("alone/model.safetensors").read_bytes() == Path("sweep/1/model.safetensors").read_bytes()
    rows = [line.split("\t") for line in Path("sweep/report.tsv").read_text().splitlines()]
    assert rows[5][:4] == ["las", "auto", "cipher_avg", f"{100 * scores('alone')['child']['las']:.3f}"]


def test_the_report_on_names_has_the_spread_of_the_seeds(run, toy_names):
    toy_names()
    lines = run(f"{NAMES} -m data=names.txt steps=8 seed=0,1 report=names out=sweep").out.splitlines()
    a, b = (100 * scores(f"sweep/{job}")["names"]["f"] for job in (0, 1))
    assert lines[1].split() == ["none", f"{(a + b) / 2:.3f}", f"{abs(a - b) / 2**0.5:.3f}"]


@pytest.mark.parametrize(("name", "n_jobs"), [("names", 27), ("table4", 24), ("table5", 48)])
@pytest.mark.parametrize("size", ["small", "paper"])
def test_experiments_have_one_size_for_every_condition(name, n_jobs, size):
    jobs = jobs_of("train", [f"experiment=tagging_{name}", f"size={size}"])
    assert len(set(map(str, jobs))) == n_jobs
    assert {(job["size"], job["steps"]) for job in jobs} == {(size, None)}


@pytest.mark.parametrize("command", [f"{NAMES} data=names.txt", f"{PARSER} tags=gold"])
def test_the_papers_sizes_train(run, toy_names, treebanks, command):
    toy_names()
    run(f"{command} size=paper steps=1 out=run")
    assert Path("run/model.safetensors").stat().st_size > 3_000_000


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("names names.txt", "checkpoint: is needed; run train.py model=name_tagger"),
        ("evaluate model=parser data=child.conllu", "checkpoint: is needed; run train.py model=parser"),
        ("train model=name_tagger", "has no labelled names"),
        (f"{NAMES} data=names.txt eval=names.txt", "nothing is left to learn from"),
        (f"{NAMES} data=names.txt tags=gold", "has no UD tags"),
        (f"{NAMES} data=names.txt size=huge", "choose one of small, paper"),
        (f"{NAMES} data=masakhaner1", "needs one of rw, sw"),
        (f"{PARSER} tagger=nowhere", "no such checkpoint"),
        (f"{PARSER} parents=names.txt", "has no trees"),
        (f"{PARSER} eval=names.txt", "has no trees"),
        (f"{PARSER} embeddings=guo", "there is no parallel text for child.conllu"),
        (f"{PARSER} embeddings=bert", "choose one of auto, guo, muse, none"),
        (f"{PARSER} parallel=names.txt", "takes two files"),
        (f"{PARSER} threshold=0.3", "is only for a model of word lists"),
    ],
)
def test_mistakes_get_one_line(run, toy_names, treebanks, command, message):
    toy_names()
    [line] = run(command, status=1).err.splitlines()
    assert message in line


def test_sinhala_is_split_in_file_order(run, real_data):
    trained = run(f"{NAMES} data=multiner steps=20 out=run")
    assert "3,068 sentences to learn from, 384 to choose the weights and 384 to score" in trained.err
    assert "has learned" not in run("evaluate checkpoint=run data=multiner lang=si out=again").err
    assert scores("run") == scores("again")
