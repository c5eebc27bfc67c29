import numpy as np
import pytest
import torch
from rapidfuzz.distance import Levenshtein
from torch.nn.functional import normalize
from toy_texts import LEXICON, toy_sentences

from torchcog import Corpus, UserError
from torchcog.downstream.embeddings.guo import english_vectors, projected_vectors
from torchcog.downstream.embeddings.muse import monolingual_vectors
from torchcog.downstream.embeddings.parallel import read_parallel
from torchcog.downstream.embeddings.rotation import adversarial_rotations, csls, find_rotation
from torchcog.downstream.embeddings.vec_files import read_vec, vec_file
from torchcog.downstream.embeddings.vectors import WordVectors

SENTENCES = [[word for word, _ in pairs] for pairs in toy_sentences(300, 0)]
WORDS = [word for words in LEXICON.values() for word in words]


def rotated_clouds(angle, n=1000, width=16):
    """Clumps of unequal size, and the same turned, blurred and shuffled."""
    random = torch.Generator().manual_seed(0)
    centres = torch.randn(12, width, generator=random) * torch.linspace(1.5, 0.3, width)
    clumps = torch.multinomial(1 / torch.arange(1, 13), n, True, generator=random)
    source = normalize(centres[clumps] + 0.45 * torch.randn(n, width, generator=random))
    turn = torch.randn(width, width, generator=random)
    rotation, order = torch.matrix_exp(angle * (turn - turn.T)), torch.randperm(n, generator=random)
    return (
        source,
        normalize(source @ rotation + 0.02 * torch.randn(n, width, generator=random))[order],
        rotation,
        order,
    )


def test_a_known_rotation_is_recovered():
    source, target, rotation, order = rotated_clouds(angle=1)
    found = find_rotation(source, target)
    assert (found - rotation).abs().max() < 0.02
    assert (order[csls(source @ found, target).argmax(1)] == torch.arange(len(order))).float().mean() > 0.99


def test_the_adversarial_game_alone_moves_toward_the_rotation():
    source, target, rotation, _ = rotated_clouds(angle=0.1)
    start = torch.eye(len(rotation))
    assert (adversarial_rotations(source, target, start[None], 0)[0] - rotation).norm() < 0.6 * (
        start - rotation
    ).norm()


def test_csls_demotes_a_hub():
    angles = torch.tensor([[0.0, 0.1, 0.2, 0.5], [0.25, 0.8, 3, 3]])
    source, target = torch.stack([angles.cos(), angles.sin()], 2)
    assert ((source @ target.T)[3].argmax(), csls(source, target)[3].argmax()) == (0, 1)


def test_muse_gives_words_and_clusters_vectors():
    pytest.importorskip("gensim")
    own = monolingual_vectors(Corpus.from_sentences(SENTENCES), 8, 4)
    turn = torch.linalg.qr(torch.randn(8, 8, generator=torch.Generator().manual_seed(0)))[0]
    other = own._replace(word_vectors=own.word_vectors @ turn)
    assert own.rotated_onto(other).table.numpy() == pytest.approx(
        other.rotated_onto(other).table.numpy(), abs=0.01
    )


def test_guo_gives_each_word_its_translations_vector(write):
    """The other language has its verb last, and no articles."""
    other = (sorted(words, key=lambda x: x in LEXICON["VERB"]) for words in SENTENCES)
    lines = [" ".join(f"{x[::-1]}q" for x in words if x not in ("ka", "ti", ".")) + "." for words in other]
    lines[5] = ""
    files = write("\n".join(map(" ".join, SENTENCES)), "en.txt"), write("\r\n".join(lines) + "\n\n", "xx.txt")
    english = english_vectors(Corpus.from_sentences(SENTENCES), 10, 4)
    found, words = projected_vectors(english, 10, read_parallel(*map(str, files))), WORDS[2:-1]
    assert found.look_up([f"{x[::-1]}q" for x in words]) == pytest.approx(english.look_up(words), abs=0.05)


def test_counted_vectors_group_words_by_their_grammar():
    vectors = english_vectors(Corpus.from_sentences(SENTENCES), 10, 4).look_up(WORDS[:-1])[:, :10]
    nearest = (vectors @ vectors.T).fill_diagonal_(-1).argmax(1)
    tags = np.array([tag for tag, words in LEXICON.items() for _ in words][:-1])
    assert (tags[nearest] == tags).all()


def test_parallel_files_of_unequal_length_are_refused(write):
    with pytest.raises(UserError, match=r"has 2 sentences and .* 1;"):
        read_parallel(str(write("a\nb\n", "en.txt")), str(write("c\n", "xx.txt")))


def test_an_unknown_word_gets_the_mean_of_those_one_edit_away():
    random = np.random.default_rng(0)
    words = list(dict.fromkeys("".join(random.choice(list("abc"), n)) for n in random.integers(1, 7, 200)))
    known = WordVectors(words[:40], random.normal(size=(40, 3)))
    for word, vector in zip(words, known.look_up([word.upper() for word in words]), strict=True):
        near = [
            Levenshtein.distance(word, other) <= (word not in known.vocabulary) for other in known.vocabulary
        ]
        assert vector.numpy() == pytest.approx(known.table.numpy()[near].sum(0) / (sum(near) or 1), abs=0.01)


@pytest.mark.parametrize("start", ["", "3 2\n", "\ufeff3 2\r\n\n"])
def test_vec_files(write, start):
    vectors = read_vec(write(start + "The 3 4 \nthe 1 0\n\u00a0 0 1\nNew York\t0\t-2\n", "en.vec"))
    assert vectors.vocabulary == ["the", "\u00a0", "new york"]
    assert vectors.table.numpy() == pytest.approx(np.array([[0.6, 0.8], [0, 1], [0, -1]]), abs=0.001)


@pytest.mark.parametrize("line", ["b 1", "b 1 x", "b nan 1", "b 0,5 1", "b 1 2 3"])
def test_a_bad_vector_is_named(write, line):
    with pytest.raises(UserError, match="line 2: is not a word and 2 numbers"):
        read_vec(write(f"a 1 2\n{line}\n", "en.vec"))


def test_a_vec_file_is_found_by_any_code_of_its_language(write, tmp_path):
    path, _ = write("", "wiki.sv.align.vec.gz"), write("", "sv.txt")
    assert vec_file(tmp_path, "swe") == path
    with pytest.raises(UserError, match="has 0 files for de"):
        vec_file(tmp_path, "de")
