"""No command replaces a user's work."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import torchcog
from torchcog.core.outputs import text_output

WORDS = "DOCULECT\tCONCEPT\tIPA\tCOGID\nA\thand\tmaŋa\t1\nB\thand\tmaŋo\t1\nC\thand\tkili\t2\n"
COMMANDS = [
    *(f"cluster words.tsv -o out.{suffix}" for suffix in ("tsv", "csv", "xlsx")),
    "cluster words.tsv -o out.tsv flavour=edictor",
    *(f"export words.tsv -o out.{x}" for x in ("nex", "nwk", "phy", "html", "graphml", "tsv", "xlsx")),
    "export sample.conllu -o out.html",
    "tag text.txt -o out.conllu",
    "tag text.txt -o out.conllu.gz",
    "names text.txt -o out.tsv checkpoint=names_format_1.safetensors",
    "parse text.txt -o out.conllu checkpoint=parser_format_1.safetensors",
]


@pytest.fixture(autouse=True)
def _inputs(write, cases, tmp_path):
    write(WORDS)
    write("The dog runs. The cat sleeps.", "text.txt")
    write("1\tdog\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n", "sample.conllu")
    for model in ("names", "parser"):
        shutil.copy(cases / f"{model}_format_1.safetensors", tmp_path)


@pytest.mark.parametrize("command", COMMANDS)
def test_only_an_untouched_output_is_replaced(run, command):
    output = Path(command.split()[3])
    output.write_text("not torchcog's")
    assert "overwrite=true" in run(command, status=1).err
    assert output.read_text() == "not torchcog's"

    output.chmod(0o640)
    run(command, "overwrite=true")
    run(command)
    assert stat.S_IMODE(output.stat().st_mode) == 0o640

    edited = output.read_bytes() + b"a correction"
    output.write_bytes(edited)
    assert "was changed after torchcog wrote it" in run(command, status=1).err
    assert output.read_bytes() == edited


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(run):
    run("cluster words.tsv -o out.tsv")
    output = Path("out.tsv")
    before = output.stat()
    output.write_bytes(output.read_bytes().replace(b"\t2\t", b"\t1\t"))
    os.utime(output, ns=(before.st_atime_ns, before.st_mtime_ns))
    run("cluster words.tsv -o out.tsv", status=1)


def test_an_edit_during_the_work_is_noticed(tmp_path):
    path = tmp_path / "out.txt"
    with pytest.raises(torchcog.UserError, match="overwrite=true"), text_output(path) as file:
        file.write("result")
        path.write_text("typed meanwhile")
    assert path.read_text() == "typed meanwhile"


def test_a_copy_of_an_output_is_the_users_and_an_empty_file_is_nobodys(run):
    run("cluster words.tsv -o out.tsv")
    shutil.copy("out.tsv", "backup.tsv")
    run("cluster words.tsv -o backup.tsv", status=1)
    Path("empty.tsv").touch()
    run("cluster words.tsv -o empty.tsv")
    assert Path("empty.tsv").read_bytes() == Path("out.tsv").read_bytes()


@pytest.mark.parametrize("edited", ["cognates.csv", "languages.csv", "cldf-metadata.json"])
def test_a_dataset_is_replaced_whole_or_not_at_all(run, edited):
    run("cluster words.tsv -o cldf/")
    run("cluster words.tsv -o cldf/ threshold=0")
    Path("cldf", edited).write_text("corrected")
    before = {file.name: file.read_bytes() for file in Path("cldf").iterdir()}
    assert edited in run("cluster words.tsv -o cldf/", status=1).err
    assert {file.name: file.read_bytes() for file in Path("cldf").iterdir()} == before
    run("cluster words.tsv -o cldf/ overwrite=true")


@pytest.mark.parametrize("verb", ["cluster words.tsv", "export words.tsv", "tag text.txt"])
@pytest.mark.parametrize("way", ["nodir/../{}", "link/{}", "./{}"])
def test_no_way_leads_to_overwriting_the_input(run, verb, way):
    Path("link").symlink_to(".")
    name = verb.split()[1]
    before = Path(name).read_bytes()
    assert "is the input" in run(f"{verb} -o {way.format(name)} overwrite=true", status=1).err
    assert Path(name).read_bytes() == before
    assert not Path("nodir").exists()


def test_no_way_leads_to_overwriting_an_earlier_run(run):
    run("evaluate model=ldn out=run")
    assert "holds an earlier run" in run("evaluate model=sca out=nodir/../run", status=1).err


@pytest.mark.parametrize("arguments", ["cluster words.tsv -o /dev/stdout", "tag text.txt -o /dev/fd/1"])
def test_standard_output_is_added_to_a_log(write, tmp_path, arguments):
    log = write("earlier\n", "log")
    with log.open("ab") as file:
        subprocess.run(
            [sys.executable, "-m", "torchcog", *arguments.split()], stdout=file, cwd=tmp_path, check=True
        )
    assert log.read_text("utf-8").startswith("earlier\n")
    assert len(log.read_text("utf-8").splitlines()) > 3


def test_python_protects_files_too(write):
    mine = write("mine", "mine.tsv")
    sets = torchcog.cluster(write(WORDS))
    tagged = torchcog.tag([["Dogs", "run", "."]])
    for writer in (sets.write, tagged.write, lambda path: torchcog.export(sets, path)):
        with pytest.raises(torchcog.UserError, match="overwrite=true"):
            writer(mine)
    sets.write(mine, overwrite=True)
    assert torchcog.read_cognates(mine).ids.tolist() == [1, 1, 2]
