"""Reading running text, tokens, columns and CoNLL-U."""

import bz2
import gzip
import io
import lzma
import os
import threading
import tracemalloc
import zipfile

import pytest

from torchcog import TAGS, Corpus, UserError, read_corpus
from torchcog.data.registry import registry_files
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.shapes import shape_of
from torchcog.tagging.io.splitting.chunks import split_words

WORDS = [["Él", "come", ",", "bebe", "."], ["Sí", "."]]
GOLD = ["PRON", "VERB", "PUNCT", "VERB", "PUNCT", "INTJ", "PUNCT"]


def rows(line):
    tags = iter(GOLD)
    blocks = ("".join(line(i, word, next(tags)) + "\n" for i, word in enumerate(x, 1)) for x in WORDS)
    return "\n".join(blocks) + "\n"


FORMS = {
    "text": ("text", "Él come, bebe. Sí.\n"),
    "text a line": ("text", "Él come, bebe.\nSí."),
    "tokens": ("tokens", "Él come , bebe .\nSí .\n"),
    "stray spaces": ("tokens", "\n  Él\u00a0come  ,\tbebe . \n\n \nSí .\n\n"),
    "slashed": ("slashed", "Él/PRON come/VERB ,/PUNCT bebe/VERB ./PUNCT\nSí/INTJ ./PUNCT\n"),
    "conllu": ("conllu", "# text = x\n" + rows(lambda i, word, tag: f"{i}\t{word}\t_\t{tag}" + "\t_" * 6)),
    "word tag": ("columns", rows(lambda i, word, tag: f"{word} {tag}")),
    "tabs": ("columns", rows(lambda i, word, tag: f"{word}\tlemma\t{tag}\tO")),
    "titles": ("columns", "Word\tTag\n" + rows(lambda i, word, tag: f"{word}\t{tag}")),
    "heading": (
        "columns",
        "My tags\n\nText\tLabels\nWord\tTag\n" + rows(lambda i, word, tag: f"{word}\t{tag}"),
    ),
    "fenced": ("columns", "```tsv\n" + rows(lambda i, word, tag: f"{word}\t{tag}") + "```\n"),
    "tag first": ("columns", "# Source: me\n" + rows(lambda i, word, tag: f"{tag} {word}")),
    "numbered": ("columns", "# sent_id = 1\n" + rows(lambda i, word, tag: f"{i}\t{word}\t{tag}")),
    "bio": (
        "columns",
        "-DOCSTART- O\n\n" + rows(lambda i, word, tag: f"{word} {'B-PER' if i == 1 else 'O'}"),
    ),
    "vertical": ("columns", rows(lambda i, word, tag: word)),
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_words_however_it_is_saved(write, form, saved):
    format, text = FORMS[form]
    corpus = read_corpus(write(SAVED[saved](text), "x.txt"))
    assert (corpus.documents[0].format, list(corpus)) == (format, WORDS)
    assert corpus.has_tags == ("VERB" in text)
    assert not corpus.has_tags or [TAGS[tag] for tag in corpus.gold()] == GOLD


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("x.txt", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("suffix", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress), ("zip", zipped)]
)
def test_compressed_files(write, suffix, pack):
    packed = pack(FORMS["conllu"][1].encode())
    corpus = read_corpus(write(packed, f"x.conllu.{suffix}"))
    assert (list(corpus), corpus.documents[0].name) == (WORDS, "x")
    with pytest.raises(UserError, match="cannot be read"):
        read_corpus(write(packed[:-20], f"cut.conllu.{suffix}"))


def test_a_folder_is_all_its_files_in_order_but_the_hidden(tmp_path, write):
    (tmp_path / "deep").mkdir()
    write(FORMS["conllu"][1], "deep/b.conllu")
    write("Uno , dos .", "a.txt")
    write("", "empty.txt")
    write(b"\0\1", ".DS_Store")
    assert list(read_corpus(tmp_path)) == [["Uno", ",", "dos", "."], *WORDS]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[FORMS["text"][1], "utf-8"], daemon=True).start()
    corpus = read_corpus(pipe)
    assert list(corpus) == [x.words for x in corpus.documents[0].sentences()] == WORDS


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Он спит. Она поёт!", "Он спит .|Она поёт !"),
        ("यह घर है। वह नहीं है।", "यह घर है ।|वह नहीं है ।"),
        ("می‌خواهم بروم، ولی چرا؟ باشد.", "می‌خواهم بروم ، ولی چرا ؟|باشد ."),
        ("ልጁ መጣ። እሷ ሄደች።", "ልጁ መጣ ።|እሷ ሄደች ።"),
        ("ልጁ፡መጣ።እሷ፡ሄደች።", "ልጁ መጣ ።|እሷ ሄደች ።"),
        ("나는 간다. 너도 가니?", "나는 간다 .|너도 가니 ?"),
        ("Quoi ? Il dort, lui ; oui.", "Quoi ?|Il dort , lui ; oui ."),
        ("He left (Beijing, 北京) today.", "He left ( Beijing , 北京 ) today ."),
        (
            "*** ... Well, see http://a.org/b?C=1. No!\n---",
            "*** ... Well , see http://a.org/b?C=1 .|No !|---",
        ),
        ("我 爱 北京 天安门 。", "我 爱 北京 天安门 。"),
        ("ภาษา\u200bไทย\u200bง่าย\u200bมาก", "ภาษา ไทย ง่าย มาก"),
        ("Mr. Ali can't pay 3,000.50 .", "Mr. Ali can't pay 3,000.50 ."),
        ("Hello", "Hello"),
        ("Yes\nNo\n\n", "Yes|No"),
        ("HELLO THERE", "HELLO THERE"),
    ],
)
def test_any_script_is_split_and_nothing_is_lost(write, text, sentences):
    assert "|".join(map(" ".join, read_corpus(write(text)))) == sentences


@pytest.mark.parametrize(
    "words",
    ["anak-anak ,", "( ng'ombe )", "3,000.50 %", "yes -- no", "“ a@b.org ”", "so ...", "ǃXóõ !", "- x -"],
)
def test_words_within_a_chunk(words):
    assert split_words(words.replace(" ", "")) == words.split()


@pytest.mark.parametrize(
    "text",
    [
        "我爱北京天安门。今天天气很好。",
        "これはペンです。",
        "ฉันชอบกินข้าวผัดมาก วันนี้อากาศดีมาก\nเขาไปโรงเรียนทุกวัน",
        "བཀྲ་ཤིས་བདེ་ལེགས་ཞུ་རྒྱུ་ཡིན།",
    ],
)
def test_text_without_spaces_is_asked_to_be_tokenised(write, text):
    with pytest.raises(UserError, match="give tokenised input"):
        read_corpus(write(text))
    assert len(read_corpus(write(text), format="tokens")) == text.count("\n") + 1


def test_wrapped_lines_are_joined_and_headings_are_not(write):
    text = "The Mill\n\nThe old mill stood by the river, and\n"
    text += "the miller lived in it with his two\ndogs. They slept.\n"
    assert list(map(len, read_corpus(write(text)))) == [2, 19, 3]
    assert list(map(len, read_corpus(write(text), format="text"))) == [2, 9, 8, 2, 3]


def test_a_long_title_is_no_wrapped_line(write):
    text = "How the miller came to the old mill\nHe walked down the river for three days, and there it stood."
    assert list(map(len, read_corpus(write(text)))) == [8, 14]


def test_odd_words_in_columns(write):
    corpus = read_corpus(write('# SYM\n40 000 NUM\n" PUNCT\nword NOUN\nnan _\nand CONJ\n'))
    assert list(corpus) == [["#", "40 000", '"', "word", "nan", "and"]]
    assert [(*TAGS, "_")[tag] for tag in corpus.gold()] == ["SYM", "NUM", "PUNCT", "NOUN", "_", "CCONJ"]


def test_the_awkward_conllu_files(cases):
    assert list(read_corpus(cases / "multiword_and_empty_nodes.conllu")) == [["Voy", "a", "el", "mar"]]
    assert list(read_corpus(cases / "odd_forms.conllu")) == [["#", "40 000", "_", "up\u2028hill"]]


def test_an_old_encoding_is_named_not_guessed(write):
    path = write("Fine .\nОн спит .".encode("cp1251"))
    with pytest.raises(UserError, match=r"line 2: not UTF-8 text.*encoding="):
        read_corpus(path)
    assert list(read_corpus(path, encoding="cp1251"))[1] == ["Он", "спит", "."]


WORD = "\ta\t_\tX" + "\t_" * 6 + "\n"


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "x.txt", "is empty"),
        (" \n\n\t\n", "x.txt", "is empty"),
        ("# text =\n\n", "x.conllu", "is empty"),
        (b"%PDF\0\xff", "x.txt", "line 1: not UTF-8"),
        ("a b .".encode("utf-16-le"), "x.txt", "line 1: not UTF-8"),
        (f"1{WORD}2\tb\n", "x.txt", "line 2: has 2 field"),
        (f"1{WORD}".replace("\t", " "), "x.conllu", "line 1: has 1 field"),
        (f"1{WORD}x{WORD}", "x.conllu", "line 2: 'x' is not the ID"),
        (f"1{WORD}1{WORD}", "x.conllu", "line 2: a sentence starts"),
        (f"1{WORD}".replace("a", ""), "x.conllu", "line 1: has no FORM"),
        ("a,DET\nb,NOUN\n", "x.txt", "has commas, semicolons or quotes"),
        ('"a"\t"O"\n"b"\t"B-PER"\n', "x.txt", "has commas, semicolons or quotes"),
        ("1\tAli ana paka.\n2\tPaka analala sasa.\n", "x.txt", "has whole sentences in a column"),
        ("1\t我爱北京天安门。\n2\t今天天气很好。\n", "x.txt", "give tokenised input"),
        ("<p>Yes.</p>", "x.html", "is not plain text"),
        ("a\tX\nb\tX\n\tX\n", "x.tsv", "line 3: has no word"),
        ("a/X " * 9 + "\nb", "x.txt", "line 2: 'b' is not word/TAG"),
    ],
)
def test_a_fault_is_named_with_its_line(write, content, name, message):
    with pytest.raises(UserError, match=message):
        read_corpus(write(content, name))


def test_other_tags_matter_only_when_they_are_used(write):
    corpus = read_corpus(write("a DET\nb NOUN\n\nc VERB\nd NN\n"))
    assert len(corpus.tokens) == 4
    with pytest.raises(UserError, match="line 5: 'NN' is not a UD tag"):
        corpus.gold()


@pytest.mark.parametrize("sentences", [["a b"], [[]], [["a", ""]], [["a\tb"]], [[1]]])
def test_lists_of_words_are_checked(sentences):
    with pytest.raises(UserError, match="sentence 1"):
        Corpus.from_sentences(sentences)


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("<numeral>", "7|3,000.5|-2|۱۳۹۹|१२|½|12:30|40 000"),
        ("<punctuation>", ".|«|...|।|。|،|``"),
        ("<symbols>", "$|+|:-)=|❤️"),
        ("<capitalised>", "Él|Москва|O'Neil"),
        ("<plain>", "ng'ombe|anak-anak|नहीं|می‌خواهم|北京|e\u0301"),
        ("<with-digits>", "3rd|B-52"),
        ("<unk>", "a@b.org|e.g."),
    ],
)
def test_shapes(shape, words):
    assert set(map(shape_of, words.split("|"))) == {shape}


def test_bigrams_merge_normal_forms_and_rare_odd_words():
    bigrams = Bigrams.of(Corpus.from_sentences([["é", "1", "e\u0301", "."], ["2", "é", "Zo", "."]]), rare=1)
    assert list(zip(bigrams.words, bigrams.counts, strict=True)) == [
        ("é", 3),
        ("<numeral>", 2),
        (".", 2),
        ("Zo", 1),
    ]
    expected = [[0, 1, 1, 1, 0], [2, 0, 0, 0, 0], [0, 0, 0, 0, 2], [0, 0, 1, 0, 0], [1, 1, 0, 0, 0]]
    assert bigrams.table.toarray().tolist() == expected


def test_blocks_change_nothing(zipf, monkeypatch):
    whole = Bigrams.of(zipf())
    monkeypatch.setattr("torchcog.tagging.data.corpus.TOKENS_PER_BLOCK", 7)
    in_blocks = Bigrams.of(zipf())
    assert (whole.words, (whole.table != in_blocks.table).nnz) == (in_blocks.words, 0)


def test_reading_takes_a_few_bytes_a_token(write):
    def peak(n_lines):
        path = write(("The cat sat on the old mat, and the dog saw it. " * 200 + "\n") * n_lines)
        tracemalloc.start()
        n_tokens, used = len(read_corpus(path).tokens), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return n_tokens, used

    (few, little), (many, more) = peak(100), peak(200)
    assert (more - little) / (many - few) < 8


def test_the_public_files_have_their_published_sizes(real_data):
    assert len(registry_files("ud/en")) == 4
    sizes = {"ud/en": 276_005, "ud/ar": 77_282, "ud/sw": 40_789, "ud/zh": 46_090}
    assert {name: int((read_corpus(name).gold() >= 0).sum()) for name in sizes} == sizes
    assert read_corpus(real_data / "text/en/war-and-peace.txt.xz").documents[0].format == "wrapped"
