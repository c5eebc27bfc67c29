"""Sentences and words in text as people type it. In the expected values, ¦ parts the sentences."""

import pytest

from torchcog import read_corpus


def split(path, **options):
    return "¦".join(map(" ".join, read_corpus(path, **options)))


@pytest.mark.parametrize(
    ("name", "last_words"),
    [
        ("ethiopic_double_wordspace", ["፡፡"] * 6),
        ("pipe_danda", ["|"] * 6),
        ("footnote_marks", ["]", "]", "]", "."]),
    ],
)
def test_the_cases_of_sentence_marks(cases, name, last_words):
    assert [words[-1] for words in read_corpus(cases / f"{name}.txt")] == last_words


HINDI = ["लड़का घर गया", "माँ ने खाना बनाया", "कुत्ता सो गया"]
AMHARIC = ["ልጁ ወደ ቤት ሄደ", "እናቱ ምግብ ሠራች", "ውሻው ተኛ"]
ARMENIAN = ["Տղան գնաց տուն", "Մայրը ճաշ եփեց", "Շունը քնեց"]
URDU = ["لڑکا گھر گیا", "ماں نے کھانا بنایا", "کتا سو گیا"]
LATIN = ["larka ghar gaya", "man ne khana banaya", "kutta so gaya"]


@pytest.mark.parametrize("ending", ["{0}{3} {1}{3} {2}{3}\n", "{0}{3} {1}{3}\n{2}{3}\n"])
@pytest.mark.parametrize("space", ["", " "])
@pytest.mark.parametrize(
    ("sentences", "mark"),
    [
        *((HINDI, mark) for mark in ["।", "|", "||", "/", "I", "l", "."]),
        *((AMHARIC, mark) for mark in ["።", "፡፡", "::"]),
        *((ARMENIAN, mark) for mark in ["։", ":"]),
        *((URDU, mark) for mark in ["۔", "-"]),
        *((LATIN, mark) for mark in ["|", "||", "/", "//", "::", ":", "#", "."]),
    ],
)
def test_any_mark_that_serves_as_the_full_stop(write, sentences, mark, space, ending):
    text = ending.format(*sentences, space + mark)
    assert split(write(text)) == "¦".join(f"{sentence} {mark}" for sentence in sentences)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("वह घर गया|माँ आ गई|", "वह घर गया |¦माँ आ गई |"),
        ("वह घर गया| माँ आ गई| तुम कब आए", "वह घर गया |¦माँ आ गई |¦तुम कब आए"),
        ("वह घर गया। माँ आ गई| सब सो गए|", "वह घर गया ।¦माँ आ गई |¦सब सो गए |"),
        ("उसने कहा “घर जाओ|” वह घर गया|", "उसने कहा “ घर जाओ | ”¦वह घर गया |"),
        ("वह घर गया ॥ १ ॥ माँ आ गई ॥ २ ॥", "वह घर गया ॥ १ ॥¦माँ आ गई ॥ २ ॥"),
        ("वह घर गया || 1 || माँ आ गई || 2 ||", "वह घर गया || 1 ||¦माँ आ गई || 2 ||"),
        ("ልጁ፡መጣ፡፡እሷ፡ሄደች፡፡", "ልጁ መጣ ፡፡¦እሷ ሄደች ፡፡"),
        ("ልጁ:መጣ::እሷ:ሄደች::", "ልጁ መጣ ::¦እሷ ሄደች ::"),
        ("ልጁ እንዲህ አለ፡ ወደ ቤት ሂድ።", "ልጁ እንዲህ አለ ፡ ወደ ቤት ሂድ ።"),
        ("Նա եկավ 12:30: Մենք գնացինք:", "Նա եկավ 12 : 30 :¦Մենք գնացինք :"),
        ("Տղան գնաց:Մայրը եկավ:", "Տղան գնաց :¦Մայրը եկավ :"),
        ("वह घर गया|[1] माँ आ गई|[2]", "वह घर गया | [ 1 ]¦माँ आ गई | [ 2 ]"),
        ("वह आया| मैं गया|\n" * 3, "¦".join(["वह आया |¦मैं गया |"] * 3)),
        ("Τι κάνεις; Είμαι καλά.", "Τι κάνεις ;¦Είμαι καλά ."),
        (
            "he came , he 's here . she left , too . we stay .",
            "he came , he 's here .¦she left , too .¦we stay .",
        ),
    ],
)
def test_marks_among_others(write, text, sentences):
    assert split(write(text)) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "Bring these: bread, salt and/or oil - and water.\nThe plan is this:\nWe leave at 12:30.",
        "Ingredients:\nNote: use fresh eggs\nSteps:",
        "Home | About us | Contact us\nWe sell bread | We sell salt",
        "| the first name | the last name |\n| Ann Mary Lee | van der Berg |",
        "Ann | 31 | Oslo |\nBob | 45 | Lima |\nCy | 27 | Pune |",
        "नाम | उम्र | शहर |\nराम | तीस | पटना |",
        "cat the file | sort -u | head\nif a || b then use std::vector",
        "def f(x): return x\nfor a in b:\nif a == c: print(a)\nwhile a > b:\nelse:",
        "See http://a.org/b/ or http://a.org/c/\nOpen src/ and then docs/",
        "I love it 😀 so very good 😀\nbest day ever 😀",
        "Roses are red / violets are blue / sugar is sweet.",
        "ذهب الولد - وهو صغير - إلى البيت.\nنام الكلب.",
        "ni ka: wa ta:\nma:ni ka: ti so:\nka: wa ni ta:",
    ],
)
def test_the_same_marks_elsewhere_end_no_sentence(write, text):
    assert len(read_corpus(write(text))) == text.count("\n") + 1


@pytest.mark.parametrize(
    "mark",
    ["[1]", "[2][13]", "[a]", "[note 4]", "[3, 4]", "¹", "²³", "¹,²", "*", "†", "(1)", "12", "”[1]", "[^1]"],
)
def test_a_footnote_mark_stays_with_its_sentence(write, mark):
    first, second = read_corpus(write(f"It floods in spring.{mark} The farmers move."))
    assert first[:5] == ["It", "floods", "in", "spring", "."]
    assert ("".join(first[5:]), second) == (mark.replace(" ", ""), ["The", "farmers", "move", "."])


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("The river¹ floods all 5 m² of it.", "The river ¹ floods all 5 m² of it ."),
        ("Nga⁵⁵ tsho³³ ma²¹.", "Nga⁵⁵ tsho³³ ma²¹ ."),
        ("It is 3.5 The end.", "It is 3.5 The end ."),
        ("Mr. Smith met Dr. Lee. They left.", "Mr. Smith met Dr. Lee .¦They left ."),
        ("Prof. J. R. Okoth lives on Mt. Kenya.", "Prof. J. R. Okoth lives on Mt. Kenya ."),
        ("We chose plan B. It failed.", "We chose plan B .¦It failed ."),
        ("He left the U.S. The rest stayed.", "He left the U.S .¦The rest stayed ."),
        ("Es gibt z. B. Feigen.", "Es gibt z . B. Feigen ."),
        (
            "I met John. Ann met John. Bo met John. Cy left.",
            "I met John .¦Ann met John .¦Bo met John .¦Cy left .",
        ),
        (
            "Yes. Ann did. Yes. Bo did. Yes. Yes. Cy did.",
            "Yes .¦Ann did .¦Yes .¦Bo did .¦Yes .¦Yes .¦Cy did .",
        ),
        ("Он спит. — Да? — спросил я.", "Он спит .¦— Да ? — спросил я ."),
        ("Hmm. Maybe so. Yes. Ali came.", "Hmm .¦Maybe so .¦Yes .¦Ali came ."),
        ("Bi. Asha na Bi. Amina walimwona Bi. Zuhura.", "Bi. Asha na Bi. Amina walimwona Bi. Zuhura ."),
        ("डॉ. राम घर गए। माँ आई।", "डॉ. राम घर गए ।¦माँ आई ।"),
        ("राम घर गया। वह सो गया. डॉ. सीता आई।", "राम घर गया ।¦वह सो गया .¦डॉ. सीता आई ।"),
        ("राम घर गया| वह सो गया. डॉ. सीता आई|", "राम घर गया |¦वह सो गया .¦डॉ. सीता आई |"),
        ("1. Boil the water. Add salt.", "1 . Boil the water .¦Add salt ."),
        ("“Stop!” he said. She did.", "“ Stop ! ” he said .¦She did ."),
        ("Il dit : « Je pars. » Elle resta.", "Il dit : « Je pars . »¦Elle resta ."),
        ("«\xa0Qui\u202f?\xa0» dit-il. « Moi ! »", "« Qui ? » dit-il .¦« Moi ! »"),
        ("Sie ging. »Warum?« fragte er.", "Sie ging .¦» Warum ? « fragte er ."),
        ("We sell figs, etc. and more. Come in.", "We sell figs , etc . and more .¦Come in ."),
        ("we went home. then we ate. i met Ali.", "we went home .¦then we ate .¦i met Ali ."),
        ("Nim ri ja. utz ri wa. kos ri achi.", "Nim ri ja .¦utz ri wa .¦kos ri achi ."),
        ("so... we ate, e.g. figs. mr. li left.", "so ... we ate , e.g. figs .¦mr. li left ."),
    ],
)
def test_abbreviations_numbers_and_small_letters(write, text, sentences):
    assert split(write(text)) == sentences


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize("hyphen", ["-", "‐", "\xad", "¬"])
def test_the_case_of_broken_words(cases, write, hyphen, line_end):
    text = (cases / "hyphenated_line_ends.txt").read_text("utf-8")
    whole = text.replace("-\n", "").replace(",", " ,").replace(".", " .").split()
    corpus = read_corpus(write(text.replace("-", hyphen).replace("\n", line_end)))
    assert (len(corpus), [word for words in corpus for word in words]) == (2, whole)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("She col-\nlected water.", "She collected water ."),
        ("she col-\nlected water.", "she collected water ."),
        ("She col-\n\n\x0clected water.", "She collected water ."),
        ("She col\xadlected wa\xadter.", "She collected water ."),
        ("A well-known man met a well-\nknown cook.", "A well-known man met a well-known cook ."),
        ("It is known well as a well-\nknown tale.", "It is known well as a well-known tale ."),
        ("A well-made and well-\nknown boat.", "A well-made and well-known boat ."),
        ("Some thing, something or some-\nthing.", "Some thing , something or something ."),
        ("They met the Anglo-\nSaxon kings.", "They met the Anglo-Saxon kings ."),
        ("They met a 12-\nyear old.", "They met a 12-year old ."),
        ("Itu rumah anak-\nanak kami.", "Itu rumah anak-anak kami ."),
        ("She met her mother-in-\nlaw there.", "She met her mother-in-law there ."),
        ("Flaga jest biało-\n-czerwona.", "Flaga jest biało-czerwona ."),
        ("Ein- und Ausgang, Vor-\nund Nachteil.", "Ein - und Ausgang , Vor - und Nachteil ."),
        ("I was go-\nNo, you were not.\nYes.\nNo.", "I was go -¦No , you were not .¦Yes .¦No ."),
    ],
)
def test_a_broken_word_keeps_only_a_hyphen_of_its_own(write, text, sentences):
    assert split(write(text)) == sentences


def test_a_text_that_is_not_hyphenated_breaks_only_compounds(write):
    line = "and the old woman walked down to the river again\n"
    corpus = read_corpus(
        write("Then " + line * 40 + "and there by the old mill she met a well-\nknown cook.")
    )
    assert list(corpus)[-1][-3:] == ["well-known", "cook", "."]


def test_a_stray_hyphen_does_not_join_a_file_of_utterances(write):
    lines = ["we went down to the river", "it was cold there,", "I saw it.", "and then we came home"] * 9
    assert len(read_corpus(write("\n".join([*lines, "and then we were go-", "yes we were"])))) == 38


@pytest.mark.parametrize(
    ("lines", "sentences"),
    [
        ("I thought you were-\nnever mind.", "I thought you were -¦never mind ."),
        ("ni-\nku-\nwa-", "ni -¦ku -¦wa -"),
        ("She col-\nlected water.", "She collected water ."),
        ("He went with-\nout it.", "He went without it ."),
    ],
)
def test_unwrapped_lines_are_joined_only_within_a_word(write, lines, sentences):
    before = "I never go out without it.\nNo.\nYes.\nWhy?\n"
    assert split(write(before + lines)).partition("Why ?¦")[2] == sentences
