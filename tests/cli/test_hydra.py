"""The commands as a user of Hydra expects them: configs, classes of one's own, and sweepers."""

import json
import logging
import runpy
import sys
from pathlib import Path

import pytest
import yaml

import torchcog
from torchcog.cli.main import VERBS
from torchcog.core.catalogue import model_class, model_names
from torchcog.core.settings import declared_settings

ROOT = Path(__file__).parents[2]
OWN_MODEL = """
import torchcog

class Lengths(torchcog.CognateModel):
    slack: int = torchcog.setting(0, "How much the lengths of cognates may differ", high=9)

    def forward(self, a, b):
        return ((a.lengths - b.lengths).abs() > self.slack).float()

class NoModel:
    pass
"""


@pytest.fixture
def own_model(write, monkeypatch):
    """The module `mine` in the working directory, and configs for it in `configs`."""
    write(OWN_MODEL, "mine.py")
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("mine", None)


def write_config(name, text):
    path = Path("configs", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def config_of(folder):
    return yaml.safe_load(Path(folder, "config.yaml").read_text())


def f_of(folder):
    return json.loads(Path(folder, "metrics.json").read_text())["mean"]["f"]


def test_the_generated_help_and_page_of_settings_are_current():
    for path, text in runpy.run_path(ROOT / "docs/generate.py")["generated_files"]().items():
        assert path.read_text("utf-8") == text, "run make docs"


@pytest.mark.parametrize("name", model_names())
def test_a_model_s_config_names_its_class(name):
    model = model_class(name)
    assert model.name == name
    assert name in model_names(model.task)


@pytest.mark.parametrize("verb", VERBS)
def test_help_lists_every_setting_that_cfg_shows(run, verb):
    settings = yaml.safe_load(run(f"{verb} --cfg job").out)
    help = run(f"{verb} --help").out
    assert len(settings) > 5
    assert [key for key in settings if f" {key}=" not in help] == []
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", model_names())
def test_the_help_of_train_explains_every_setting_of_a_model(run, name):
    help = " ".join(run("train --help").out.split())
    declarations = declared_settings(model_class(name))
    assert declarations.keys() == model_class(name)().settings.keys()
    assert [key for key, declaration in declarations.items() if declaration.help not in help] == []


def test_a_verb_takes_the_settings_of_its_default_model(run):
    expected = torchcog.cluster("sample", torchcog.Adaptive.load().changed(block=3)).ids
    run("cluster sample -o blocks.tsv block=3")
    assert torchcog.read_cognates("blocks.tsv").ids.tolist() == expected.tolist()
    assert expected.tolist() != torchcog.cluster("sample").ids.tolist()


def test_a_verb_takes_the_settings_of_its_checkpoint_s_model(run):
    run("train model=online_phmm m=16 out=run")
    assert run("cluster sample checkpoint=run prior=0.9").out != run("cluster sample checkpoint=run").out
    shown = yaml.safe_load(run("cluster --cfg job checkpoint=run prior=0.9").out)
    assert (shown["model"], shown["m"], shown["prior"]) == ("online_phmm", 16, 0.9)


def test_cfg_shows_an_experiment_s_first_job(run):
    printed = run("train experiment=grid passes=3 --cfg job").out
    assert printed.startswith("# the first of 121 jobs\n")
    assert yaml.safe_load(printed).items() >= {"passes": 3, "m": 32, "data": "asjp_pairs"}.items()


def test_hydra_s_other_flags_reach_it(run, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])  # --info adds one, which would outlive this test
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    assert "BatchSweeper" in run("train --cfg hydra").out
    assert "model/ldn" in run("cluster model=ldn --info defaults").out


def test_a_name_with_an_equals_sign_is_an_input_only_if_there_is_no_other(run):
    run("cluster sample -o threshold=0.tsv")
    Path("threshold=0").mkdir()
    assert "threshold=0.tsv: 480 words" in run("cluster threshold=0.tsv").err
    assert "480 words in 480" in run("cluster sample threshold=0").err


def test_several_lists_are_joined_and_a_part_is_selected(run):
    doculects = torchcog.read_wordlist("sample").doculect_names
    run(f"cluster sample -o most.tsv doculects=[{','.join(doculects[1:])}]")
    run(f"cluster sample -o one.tsv doculects={doculects[0]}")
    assert "12 doculects" in run("cluster most.tsv one.tsv -o both.tsv keep=true").err
    assert "is the input" in run("cluster most.tsv one.tsv -o one.tsv overwrite=true", status=1).err
    run(f"export both.tsv -o three.nwk doculects=[{','.join(doculects[:3])}]")
    assert Path("three.nwk").read_text().count(",") == 2


def test_several_texts_are_tagged_as_one(run, write):
    write("The dog runs.\n", "a.txt")
    write("A cat sleeps.\n", "b.txt")
    words = run("tag a.txt b.txt output=slashed").out.split()
    assert [word.rpartition("/")[0] for word in words] == [
        "The",
        "dog",
        "runs",
        ".",
        "A",
        "cat",
        "sleeps",
        ".",
    ]


def test_a_config_file_sets_a_verb_s_defaults(run):
    write_config("strict.yaml", "defaults: [cluster, override model: sca, _self_]\nthreshold: 0.2\ngap: -1\n")
    by_config = run("cluster sample --config-dir configs --config-name strict").out
    assert by_config == run("cluster sample model=sca threshold=0.2 gap=-1").out
    assert by_config != run("cluster sample model=sca").out


def test_a_run_s_config_repeats_the_run(run):
    run("train m=9 families=[] seed=2 out=first")
    run("train --config-dir first --config-name config out=second")
    assert Path("second/model.safetensors").read_bytes() == Path("first/model.safetensors").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["first", "second"]


def test_a_class_of_one_s_own_is_trained_stored_and_used(run, own_model):
    run("train -m +_target_=mine.Lengths slack=0,9 out=sweep")
    assert config_of("sweep/1").items() >= {"model": "mine.Lengths", "slack": 9}.items()
    assert f_of("sweep/0") != f_of("sweep/1")
    one_set_a_concept = run("cluster sample +_target_=mine.Lengths checkpoint=sweep/1 partition=components")
    assert "480 words in 40 cognate sets" in one_set_a_concept.err
    assert (
        "slack=10: give a whole number from 0 to 9"
        in run("train _target_=mine.Lengths slack=10", status=1).err
    )


@pytest.mark.parametrize("header", ["", "# @package _global_\n"])
def test_a_config_file_names_a_class_of_one_s_own(run, own_model, header):
    write_config("model/lengths.yaml", f"{header}_target_: mine.Lengths\nslack: 2\nthreshold: 0.3\n")
    run("train --config-dir configs model=lengths out=a")
    run("train --config-dir configs model=lengths slack=0 threshold=null out=b")
    assert [(config_of(x)["slack"], config_of(x)["threshold"]) for x in "ab"] == [(2, 0.3), (0, 0.5)]


def test_a_checkpoint_s_settings_win_over_those_in_the_model_s_file(run, own_model):
    write_config("model/lengths.yaml", "_target_: mine.Lengths\nslack: 2\nthreshold: 0.3\n")
    run("train --config-dir configs model=lengths slack=5 out=tuned")
    run("evaluate --config-dir configs model=lengths checkpoint=tuned out=scored")
    assert config_of("scored").items() >= {"slack": 5, "threshold": 0.3}.items()


def test_a_model_s_file_needs_a_target(run):
    write_config("model/empty.yaml", "m: 8\n")
    assert "_target_=null: cannot be imported" in run("train --config-dir configs model=empty", status=1).err


@pytest.mark.parametrize("place", ["command line", "config"])
def test_optuna_maximises_the_main_score(run, place):
    pytest.importorskip("hydra_plugins.hydra_optuna_sweeper")
    search = "hydra/sweeper=optuna m=choice(8,64) threshold=interval(0.1,0.7)"
    if place == "config":
        params = "{m: 'choice(8,64)', threshold: 'interval(0.1,0.7)'}"
        defaults = "defaults: [override /hydra/sweeper: optuna]"
        write_config(
            "experiment/search.yaml",
            f"# @package _global_\n{defaults}\nhydra: {{sweeper: {{params: {params}}}}}",
        )
        search = "--config-dir configs experiment=search"
        assert "model: online_pmi" in run(f"train -m {search} out=search --cfg job").out
        assert not Path("search").exists()
    assert "Best parameters" in run(f"train -m {search} hydra.sweeper.n_trials=4 out=search").err
    scores = [f_of(f"search/{trial}") for trial in range(4)]
    best = yaml.safe_load(Path("search/optimization_results.yaml").read_text())
    assert best["best_value"] == max(scores) > min(scores)
    assert config_of(f"search/{scores.index(max(scores))}").items() >= best["best_params"].items()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train +_target_=missing.Model", "_target_=missing.Model: cannot be imported"),
        ("train +_target_=mine.NoModel", "is no model"),
        ("train +_target_=mine.Lengths m=8", "m: no such setting"),
        ("tag sample +_target_=mine.Lengths", "choose one of cipher"),
        ("cluster sample model=ldn block=9", "only model=adaptive has it"),
        ("cluster sample -m threshold=0.1,0.2", "does not sweep"),
        ("cluster sample --config-dir missing", "not found"),
        ("evaluate keep=true", "keep: no such setting"),
        ("evaluate experiment=grid", "run it with train.py"),
        ("train sample", "write key=value"),
        ("train -m model=ldn,transfer", "different tasks"),
        ("cluster sample --threshold 0.4", "--threshold: no such option"),
        ("train model=[ldn,sca]", "a job has one model"),
        ("clutser sample", "begin with one of cluster"),
    ],
)
def test_a_mistake_gets_one_line(run, own_model, command, message):
    [line] = run(command, status=1).err.splitlines()
    assert message in line
