import pytest

from torchcog import read_cognates

WORDS = "Sprache;Sinn (de), 1;Wort;COGID\nAka;Auge;maŋa;1\nBeo;Auge;maŋa;2\n"
NAMED = "doculect=Sprache", "concept=Sinn (de), 1", "form=Wort"


def test_from_a_spreadsheet_to_every_format(run, write, tmp_path):
    write(WORDS, "words.csv")
    run("cluster words.csv -o result.tsv flavour=edictor", *NAMED)
    for name in ("a.nex", "a.nwk", "a.phy", "a.html", "a.graphml", "a.tsv", "a.xlsx", "cldf/"):
        assert "from column AUTOCOGID" in run(f"export result.tsv -o {name} form=Wort").err
        assert (tmp_path / name).exists()
    assert (tmp_path / "a.nwk").read_text() == "(Aka:0.000000,Beo:0.000000);\n"
    assert read_cognates(tmp_path / "cldf").ids.tolist() == [1, 1]


def test_export_takes_the_named_column_and_needs_no_sounds_for_a_tree(run, write, tmp_path):
    write("DOCULECT,CONCEPT,FORM,AUTOCOGID,Meine Sätze\nAka,eye,ma35,1,a\nBeo,eye,眼,1,b\n")
    assert "skipped" not in run("export words.tsv -o a.nwk tree=upgma", "cognates=meine sätze").err
    assert (tmp_path / "a.nwk").read_text() == "(Aka:0.500000,Beo:0.500000);\n"


def test_cldf_in_and_out(run, tmp_path):
    run("cluster sample -o first/")
    assert "the CognateTable of second" in run("cluster first/cldf-metadata.json -o second").err
    assert "second" in run("evaluate data=second out=run").out
    assert '"second"' in (tmp_path / "run/metrics.json").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export sample", "required: -o/--output"),
        ("export sample -o a.pdf", "choose one of .nex, .nwk"),
        ("export sample -o a.nex flavour=paup", "flavour=paup: choose one of mrbayes, beast"),
        ("export sample -o a.nwk tree=ml", "tree=ml: choose one of nj, upgma"),
        ("export sample -o a.html doculects=Klingon", "Klingon"),
        ("export sample -o a.nex cognates=X", "cognates=X is no column"),
        ("export gone.tsv -o a.nex", "gone.tsv: no such file"),
        ("export words.tsv -o words.tsv", "is the input"),
        ("export text.conllu -o a.nex", "has only a report"),
        ("cluster sample -o a.nex", "`torchcog export` makes the other formats"),
        ("cluster sample -o a.csv flavour=edictor", "name a .tsv file"),
        ("cluster words.tsv sheet=A", "has no sheets"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, write, tmp_path, command, message):
    files = {
        write("DOCULECT,CONCEPT,IPA,COGID\nA,x,la,1\n"),
        write("1\tla\t_\tDET" + "\t_" * 6, "text.conllu"),
    }
    [line] = run(command, status=1).err.splitlines()
    assert message in line
    assert set(tmp_path.iterdir()) == files
