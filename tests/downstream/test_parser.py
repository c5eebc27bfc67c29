import io

import conllu
import networkx as nx
import numpy as np
import pytest
import torch
from toy_texts import LEXICON, toy_trees

from torchcog import Parser, UserError, read_treebank
from torchcog.downstream.parsing.pieces import MAX_LENGTH, arcs_in_pieces, piece_starts


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A parent, and a language with the same grammar and other words."""
    folder = tmp_path_factory.mktemp("trees")
    paths = folder / "aa_toy-ud-train.conllu", folder / "bb_toy-ud-test.conllu"
    for seed, (path, suffix) in enumerate(zip(paths, ("", "zzz"), strict=True)):
        path.write_text(toy_trees(200, seed, suffix))
    return paths


@pytest.fixture(scope="module")
def parser(files):
    return Parser(parents=files[0], tags="gold", steps=40).fit(files[1])


def written(parsed):
    parsed.write(out := io.StringIO())
    return out.getvalue()


def assert_valid(text):
    for sentence in conllu.parse(text):
        words = [word for word in sentence if isinstance(word["id"], int)]
        graph = nx.DiGraph((word["head"], word["id"]) for word in words)
        assert nx.is_arborescence(graph) and set(graph) == set(range(len(words) + 1))
        assert graph.out_degree(0) == 1
        assert all((word["deprel"] == "root") == (word["head"] == 0) for word in words)
        assert all(word["upos"] != "_" and word["deprel"] != "_" for word in words)


@pytest.mark.parametrize("decoder", ["mst", "projective"])
def test_tags_carry_trees_to_another_language(parser, files, decoder):
    assert parser.changed(decoder=decoder).score(files[1]) == {"uas": 1, "las": 1}


def test_aligned_vectors_carry_them_without_tags(files, tmp_path):
    for lang, suffix in (("aa", ""), ("bb", "zzz")):
        rows = (
            f"{word}{suffix * word.isalpha()} {' '.join(map(str, vector))}\n"
            for words, vector in zip(LEXICON.values(), np.eye(5), strict=True)
            for word in words
        )
        (tmp_path / f"wiki.multi.{lang}.vec").write_text("".join(rows))
    with_vectors, without = (
        Parser(parents=files[0], tags="none", embeddings=x, steps=60)
        .fit(files[1], "bb")
        .score(files[1])["las"]
        for x in (tmp_path, "none")
    )
    assert with_vectors > 0.99 > 0.95 > without


@pytest.mark.parametrize("tags", ["transfer", "none"])
def test_the_texts_own_tags_and_trees_are_not_used(files, write, tags):
    bare = write("\n".join(" ".join(words) for words in read_treebank(files[1]).corpus), "bare.txt")
    models = [Parser(parents=files[0], tags=tags, steps=5).fit(text) for text in (files[1], bare)]
    assert list(models[0].parse(files[1], keep_tags=False)) == list(models[1].parse(bare))
    assert models[0].score(files[1]) == models[1].parse(bare).score(read_treebank(files[1]))


@pytest.mark.parametrize("decoder", ["mst", "projective"])
def test_every_sentence_gets_a_valid_tree(parser, decoder):
    sentences = [
        ["kazzz"],
        ["?", "😀"],
        ["tizzz", "mokazzz", "saletzzz"] * (3400 if decoder == "mst" else 60),
        ["a"],
    ]
    assert_valid(written(parser.changed(decoder=decoder).parse(sentences)))


@pytest.mark.parametrize("name", ["multiword_and_empty_nodes.conllu", "odd_forms.conllu"])
def test_only_tags_heads_and_relations_change(parser, cases, name):
    found, given = written(parser.parse(cases / name)), (cases / name).read_text("utf-8")
    for new, old in zip(found.rstrip("\n").split("\n"), given.rstrip("\n").split("\n"), strict=True):
        pairs = enumerate(zip(new.split("\t"), old.split("\t"), strict=True))
        changed = {field for field, (a, b) in pairs if a != b}
        assert changed <= {3, 6, 7} if old.split("\t")[0].isdecimal() else not changed
    assert_valid(found.replace("\u2028", "-"))


def test_scores_count_punctuation_and_ignore_subtypes(write):
    def trees(name, *arcs):
        lines = (
            f"{i}\tw\t_\tX\t_\t_\t{head}\t{relation}\t_\t_\n" for i, (head, relation) in enumerate(arcs, 1)
        )
        return read_treebank(write("".join(lines), name))

    gold = trees("gold.conllu", (2, "nsubj:pass"), (0, "root"), (2, "obj"), (2, "punct"), ("_", "_"))
    found = trees("found.conllu", (2, "nsubj"), (0, "root"), (2, "obl"), (3, "punct"), (2, "dep"))
    assert found.score(gold) == {"uas": 3 / 4, "las": 2 / 4}


def test_arcs_that_leave_a_piece_are_not_learned(write):
    n = 2 * MAX_LENGTH
    chain = read_treebank(
        write("".join(f"{i + 1}\tw\t_\tX\t_\t_\t{i}\tdep\t_\t_\n" for i in range(n)), "a.conllu")
    )
    heads, _ = arcs_in_pieces(chain, piece_starts(chain.corpus.starts), ["dep"])
    assert heads.tolist() == [*range(MAX_LENGTH), -1, *range(1, MAX_LENGTH)]


@pytest.mark.parametrize("head", ["7", "1", "x", "-1", ""])
def test_a_bad_head_is_named(write, head):
    with pytest.raises(UserError, match=f"line 2: HEAD '{head}'"):
        read_treebank(write(f"# text = w\n1\tw\t_\tX\t_\t_\t{head}\troot\t_\t_\n", "a.conllu"))


def test_trees_in_memory_go_where_a_path_does(parser, files):
    trees = read_treebank(files[1])
    frame = trees.to_frame()
    for text in (trees, frame, frame.to_dict("list"), frame.to_dict("records")):
        assert list(read_treebank(text)) == list(trees)
        assert parser.score(text) == {"uas": 1, "las": 1}
    assert list(read_treebank(io.StringIO(files[1].read_text()))) == list(trees)
    for text in (frame.drop(columns="head"), frame.assign(head=-1), [["a"]]):
        with pytest.raises(UserError, match="has no trees"):
            read_treebank(text)


@pytest.mark.parametrize("head", [3, 2, -2, 0.5, np.nan, None, "1"])
def test_a_bad_head_in_a_table_is_named(head):
    with pytest.raises(UserError, match=f"row 2: head '{head}'"):
        read_treebank(
            {"sentence": [1, 1], "word": ["a", "b"], "head": [0, head], "relation": ["root", "dep"]}
        )


def test_the_texts_language_is_never_a_parent(files):
    with pytest.raises(UserError, match="the text's own language"):
        Parser(parents=list(files)).fit(files[1], "aa")


def test_a_stored_parser_is_whole(parser, tmp_path):
    parser.save(tmp_path)
    sentences = [["kazzz", "new", "runetzzz", "."]]
    assert list(Parser.load(tmp_path).parse(sentences)) == list(parser.parse(sentences))


def test_it_names_its_parents(parser):
    assert parser.parent_langs == ["aa"]
    with pytest.raises(UserError, match="untrained"):
        _ = Parser().parent_langs


def test_real_treebanks_with_projected_vectors(real_data):
    test = "ud/sv/sv_pud-ud-test"
    parser = Parser(parents="ud/de/de_pud-ud-test", tags="none", steps=150).fit(test, "sv")
    assert parser.info.embeddings == "guo"
    assert parser.score(test)["las"] > 0.28


def test_a_model_file_of_format_1_opens(cases, files):
    assert Parser.load(cases / "parser_format_1.safetensors").score(files[1]) == {"uas": 1, "las": 1}


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("decoder", ["mst", "projective"])
def test_on_a_gpu(files, decoder):
    parser = Parser(parents=files[0], tags="gold", steps=40, decoder=decoder).fit(files[1], device="cuda")
    assert parser.score(files[1], "cuda") == parser.score(files[1], "cpu") == {"uas": 1, "las": 1}
