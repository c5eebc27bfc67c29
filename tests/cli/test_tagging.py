"""torchcog tag, and train.py and evaluate.py on running text."""

import csv
import json
from pathlib import Path

import pytest
from command_lines import jobs_of
from omegaconf import OmegaConf

from torchcog import TAGS, read_corpus
from torchcog.core.catalogue import model_class, model_names
from torchcog.tagging.models.tagger import Tagger

QUICK = "restarts=2 iterations=5"


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines(), delimiter="\t"))


def metrics(folder):
    return json.loads(Path(folder, "metrics.json").read_text())


def test_raw_text_is_tagged_with_nothing_else_at_hand(run, write, monkeypatch):
    monkeypatch.delenv("TORCHCOG_DATA", raising=False)
    write("Ali ana paka 2. Paka analala, sasa!", "hadithi (1), ñ.txt")
    result = run("tag", "hadithi (1), ñ.txt", "-o", "out/tagged.conllu", "model=cipher_avg")
    assert result.out == "" and "format=text" in result.err and "learning from the input" in result.err
    tagged = read_corpus("out/tagged.conllu")
    assert list(map(len, tagged)) == [5, 5]
    assert [TAGS[tag] for tag in tagged.gold()[3:5]] == ["NUM", "PUNCT"]


@pytest.mark.parametrize("name", ["multiword_and_empty_nodes", "odd_forms"])
def test_the_awkward_conllu_files_keep_all_but_their_tags(run, cases, name):
    def without_tags(text):
        return [
            row[:3] + row[4:] if row[0].isdigit() else row
            for row in (x.split("\t") for x in text.split("\n"))
        ]

    path = cases / f"{name}.conllu"
    assert without_tags(run("tag", str(path)).out) == without_tags(path.read_text("utf-8"))


def test_a_folder_comes_before_a_registry_name(run, toy):
    Path("sample/more").mkdir(parents=True)
    toy("sample/toy.txt", n=2), toy("sample/more/toy.txt", n=3)
    assert run("tag sample output=slashed").out.count("\n") == 5


def test_own_parents_and_more_text(run, toy, write):
    toy("my (parent).txt", seed=1), toy("more, é.txt"), write("ka tapa runet .", "in.txt")
    more = "parents=[my (parent).txt]", "corpus=more, é.txt"
    assert (
        run("tag in.txt model=cipher_avg clusters=5 output=slashed", *more).out
        == "ka/DET tapa/NOUN runet/VERB ./PUNCT\n"
    )


@pytest.mark.parametrize("name", ["cipher", "cipher_avg"])
def test_a_trained_tagger_is_scored_stored_and_used(run, name):
    trained = run(f"train model={name} {QUICK} out=run")
    assert "en," not in trained.err  # the sample is English
    files = "config.yaml confusion.png metrics.json model.safetensors paths tags.tsv"
    assert sorted(path.name for path in Path("run").iterdir()) == files.split()
    assert metrics("run")["datasets"] == {"sample": metrics("run")["mean"]}
    assert list(metrics("run")["mean"]) == ["accuracy", "many_to_one", "one_to_one"]
    assert sum(int(row["tokens"]) for row in rows_of("run/tags.tsv")) == len(read_corpus("sample").tokens)
    assert run("evaluate checkpoint=run out=again").out == trained.out
    assert run(f"evaluate model={name} {QUICK} out=direct").out == trained.out
    config = OmegaConf.load("again/config.yaml")
    assert (config.model, config.restarts, "threshold" in config) == (name, 2, False)

    stored = run("tag sample checkpoint=run")
    assert "weights from run" in stored.err
    assert stored.out == run(f"tag sample model={name} lang=en {QUICK}").out
    assert stored.out != run(f"tag sample checkpoint=run model={name} rules=false confidence=true").out
    assert "is set in training" in run("tag sample checkpoint=run clusters=9", status=1).err
    assert "among this model's parents" in run("evaluate checkpoint=run lang=de out=x").err


def test_training_on_raw_text_scores_only_eval(run, toy, write):
    toy(), write("ka tapa runet .", "raw.txt")
    assert run(f"train model=cipher_avg data=raw.txt {QUICK} out=a").out == ""
    assert metrics("a") == {"mean": {}, "datasets": {}}
    run(f"train model=cipher_avg data=raw.txt eval=toy.txt {QUICK} out=b")
    assert list(metrics("b")["datasets"]) == ["toy"]
    assert Path("a/model.safetensors").read_bytes() == Path("b/model.safetensors").read_bytes()


def test_clusters_alone_and_the_user_s_files_in_out(run, toy):
    toy()
    run("train model=clusters data=toy.txt clusters=5 out=run")
    assert metrics("run")["mean"] == {"many_to_one": 1, "one_to_one": 1}
    assert "holds the model clusters, not" in run("tag toy.txt checkpoint=run", status=1).err
    run("train model=ldn out=run overwrite=true")
    assert not Path("run/paths").exists()
    Path("run/clusters.tsv").write_text("mine")
    run("train model=ldn out=run overwrite=true")
    assert "is kept" in run("train model=clusters clusterer=exchange out=run overwrite=true", status=1).err
    assert Path("run/clusters.tsv").read_text() == "mine"


@pytest.mark.parametrize("name", model_names("tagging"))
def test_the_configs_hold_the_defaults_of_the_classes(name):
    [job] = jobs_of("train", [f"model={name}"])
    assert job.items() >= model_class(name)().settings.items()


def test_jobs_that_differ_in_their_rules_are_trained_once(run, monkeypatch):
    fits, learn = [], Tagger.learn
    monkeypatch.setattr(Tagger, "learn", lambda *arguments: fits.append(1) or learn(*arguments))
    run(f"evaluate -m model=cipher_avg rules=true,false parents=[de],[fr,ja] {QUICK} report=accuracy out=run")
    rows, report = rows_of("run/sweep.tsv"), rows_of("run/report.tsv")
    assert (len(fits), len(rows)) == (2, 4)
    assert [float(row["mean"]) for row in report] == pytest.approx(
        [100 * float(x["accuracy"]) for x in rows], abs=0.01
    )


ON_THE_SAMPLE = f"data=sample lang=en parents=[default] {QUICK} out=run"


@pytest.mark.parametrize("script", ["train", "evaluate"])
def test_table_2_has_each_parent_their_mean_and_the_own_tags(run, script):
    run(f"{script} experiment=tagging_table2 {ON_THE_SAMPLE}")
    [row] = rows_of("run/report.tsv")
    assert " ".join(row) == "language de fr it es ja cs ru ar wo cipher_avg own"
    run(f"evaluate model=cipher parent=ja {QUICK} out=ja")
    for title, folder in (("ja", "ja"), ("cipher_avg", "run/0"), ("own", "run/1")):
        assert float(row[title]) == pytest.approx(100 * metrics(folder)["mean"]["accuracy"], abs=0.01)


def test_the_correlations(run):
    run(f"evaluate experiment=tagging_correlations {ON_THE_SAMPLE}")
    own, pooled = rows_of("run/report.tsv")
    assert own | {"language": "all"} == pooled
    assert all(0 < abs(float(own[f"{cue}_r"])) < 1 for cue in ("perplexity", "wals"))


def test_table_1_and_the_number_of_clusters(run):
    run("evaluate experiment=tagging_clusters data=sample lang=en out=run")
    purity = [float(row["en"]) for row in rows_of("run/report.tsv") if row["measure"] == "many_to_one"]
    assert len(purity) == 5 and purity == sorted(purity)
    jobs = jobs_of("evaluate", ["experiment=tagging_table1"])
    assert len({(job["clusterer"], job["lang"]) for job in jobs}) == 24


def test_a_language_of_ud_is_learned_whole_and_scored_on_its_eval_file(run, real_data):
    result = run(f"evaluate model=cipher_avg data=ud lang=tam clusters=30 {QUICK} out=run")
    assert list(metrics("run")["datasets"]) == ["ta_ttb-ud-test"]
    assert "9,581 tokens" in run("evaluate checkpoint=run data=ud lang=ta out=again").err
    assert result.out.startswith("dataset")
    file = real_data / "ud/ja/ja_gsd-ud-test.conllu.xz"
    assert "ja," not in run(f"evaluate model=cipher_avg clusters=30 {QUICK} out=ja data={file}").err


def test_table_3_sets_the_nouns_beside_udpipe_s(run, real_data):
    pytest.importorskip("ufal.udpipe")
    run(f"evaluate experiment=tagging_table3 lang=ta parents=default clusters=30 {QUICK} out=run")
    [row], tags = rows_of("run/report.tsv"), {row["tag"]: row for row in rows_of("run/0/tags.tsv")}
    assert float(row["cipher_avg_f"]) == pytest.approx(100 * float(tags["NOUN"]["f"]), abs=0.01)
    assert float(row["udpipe_f"]) > 70


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tag empty.txt", "empty.txt: is empty"),
        ("tag missing.txt", "no such file"),
        ("tag chinese.txt", "give tokenised input"),
        ("tag raw.txt -o raw.txt", "is the input"),
        ("tag sample -o raw.txt corpus=raw.txt", "is the input"),
        ("tag . -o out.conllu format=tokens", "would be read as input"),
        ("tag raw.txt -o out.xlsx", "name a .conllu"),
        ("tag raw.txt -o raw.txt/out.conllu", "not a folder"),
        ("tag raw.txt -o out.txt confidence=true", "no place for it"),
        ("tag raw.txt model=ldn", "model=ldn: choose one of"),
        ("tag raw.txt model=clusters", "choose one of cipher, cipher_avg, transfer"),
        ("tag raw.txt clusterer=magic", "clusterer=magic: choose one of"),
        ("tag raw.txt clusters=1", "clusters=1: give a whole number"),
        ("tag raw.txt model=cipher restarts=0", "restarts=0"),
        ("tag raw.txt model=cipher smoothing=0", "smoothing=0"),
        ("tag raw.txt format=pdf", "format=pdf: choose one of"),
        ("tag raw.txt encoding=hex", "encoding=hex: unknown"),
        ("tag raw.txt output=xml", "output=xml: choose one of"),
        ("tag raw.txt parents=[]", "give languages or tagged files"),
        ("tag raw.txt parents=xx", "xx: no such parent"),
        ("tag sample parents=raw.txt", "has no UD tags"),
        ("tag raw.txt model=cipher parent=wals", "needs a language that WALS describes"),
        ("tag raw.txt model=cipher parent=fr lang=fr", "is the text's own language"),
        ("tag raw.txt lang=5", "give one language code"),
        ("tag raw.txt checkpoint=missing", "no such checkpoint"),
        ("tag raw.txt model=transfer checkpoint=x corpus=raw.txt", "learns no more"),
        ("tag raw.txt threshold=0.5", "no such setting"),
        ("cluster sample model=cipher", "model=cipher: choose one of"),
        ("evaluate model=cipher_avg data=raw.txt", "has no UD tags"),
        ("evaluate model=cipher_avg data=ud", "the ud data needs one of af, ar"),
        ("evaluate data=ud lang=fr", "only for a model of running text"),
        ("evaluate experiment=grid", "run it with train.py"),
        ("train model=cipher threshold=0.3", "only for a model of word lists"),
        ("train model=cipher report=sizes", "report=sizes: choose one of"),
        ("train -m model=cipher,ldn", "sweep them separately"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, write, command, message):
    write("", "empty.txt"), write("Yes, so.", "raw.txt"), write("我爱北京天安门。", "chinese.txt")
    result = run(command, status=1)
    [line] = result.err.splitlines()
    assert message in line
    assert (result.out, len(list(Path().iterdir())), Path("raw.txt").read_text()) == ("", 3, "Yes, so.")


def test_a_speaker_is_asked_and_the_answers_count(run):
    assert "transfer, shipped weights" in run("tag sample ask=ask.tsv").err
    first, *_ = rows_of("ask.tsv")
    assert first["TAG"] == "" and first["WORD"] in first["EXAMPLE"].lower()
    Path("ask.tsv").write_text(Path("ask.tsv").read_text("utf-8").replace("\t\t", "\tINTJ\t", 1), "utf-8")
    assert f"{first['WORD']}/INTJ" in run("tag sample hints=ask.tsv output=slashed").out
    assert "name a new file" in run("tag sample ask=ask.tsv", status=1).err
    assert "is the input" in run("tag sample hints=ask.tsv -o ask.tsv", status=1).err


def test_transfer_reaches_its_floor_on_unseen_languages(run, real_data):
    run("evaluate experiment=leave_language_out lang=en,fr,fa,sw out=run")
    assert sum(metrics(f"run/{job}")["mean"]["accuracy"] for job in range(4)) / 4 > 0.68
