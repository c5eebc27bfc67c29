"""Which labelled sentences the name tagger learns from, is checked on, and is scored on."""

import re
from typing import NamedTuple

from torchcog.cli.config.job import Job
from torchcog.cli.texts import TextLoader
from torchcog.core.errors import UserError
from torchcog.data.registry import registry_files
from torchcog.downstream.names.named_text import NamedText
from torchcog.downstream.names.reading import read_names
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.models.parents import files_of_corpus

# The words in a file's name that give it a role other than training.
ROLES = {"test": r"test[ab]?|eval", "dev": r"dev|devel|development|val|valid|validation"}
MIN_SENTENCES = 10  # for tenths to be held out
NamedTexts = dict[str, NamedText]  # by the stems of their files


class Splits(NamedTuple):
    """The labelled sentences of a job, by what they are used for."""

    train: NamedText
    dev: NamedText | None  # chooses among the weights
    scored: NamedTexts
    files: list[Corpus]  # all that were read, as unlabelled text to learn from

    def __str__(self) -> str:
        n_scored = sum(map(len, self.scored.values()))
        held_out = f"{len(self.dev or ()):,} to choose the weights and {n_scored:,} to score"
        return f"{len(self.train):,} sentences to learn from, {held_out}"


def splits_for_training(job: Job, loader: TextLoader) -> Splits:
    """Split `data` by its files' names, unless `dev` and `eval` are given.

    If no file is for scoring, the last tenths of the training sentences are held out.
    """
    data, given_dev, given_test = (_read(key, job, loader) for key in ("data", "dev", "eval"))
    with_roles = data if _with_role(data, "train") else {}  # roles count only if one file is to train on
    dev_texts = given_dev or _with_role(with_roles, "dev")
    scored = given_test or _with_role(with_roles, "test")
    held_out = [files_of_corpus(text.corpus) for text in (*dev_texts.values(), *scored.values())]
    candidates = _with_role(data, "train") or data
    train_texts = [text for text in candidates.values() if files_of_corpus(text.corpus) not in held_out]
    if not train_texts:
        raise UserError(
            "data: is also given as eval or dev, so nothing is left to learn from; name other files"
        )
    train = NamedText.join(train_texts)
    dev = NamedText.join([*dev_texts.values()]) if dev_texts else None
    if not scored and len(train) >= MIN_SENTENCES:
        train, dev, scored = _hold_out_tenths(train, dev)
    return Splits(train, dev, scored, [text.corpus for text in (given_dev | given_test | data).values()])


def scored_files(job: Job, loader: TextLoader) -> NamedTexts:
    """The test files of `data`, or else all of it. Of public data without any, the held-out tenth."""
    texts = _read("data", job, loader)
    if tests := _with_role(texts, "test"):
        return tests
    if all(map(registry_files, job.names("data"))) and all(stem.endswith("-all") for stem in texts):
        _, _, texts = _hold_out_tenths(NamedText.join([*texts.values()]), None)
    return texts


def _read(key: str, job: Job, loader: TextLoader) -> NamedTexts:
    """Each file that a setting names, with its labels."""
    texts: NamedTexts = {}
    for file in loader.files(job.names(key), job):
        stem = file.documents[0].name
        if stem in texts:
            raise UserError(f"{key}: two files are called {stem}; rename one")
        texts[stem] = read_names(file)
    return texts


def _with_role(texts: NamedTexts, role: str) -> NamedTexts:
    return {stem: text for stem, text in texts.items() if _role_of(stem) == role}


def _role_of(stem: str) -> str:
    """What a file's name says that it is for: "train", "dev" or "test"."""
    words = re.split(r"[\W\d_]+", stem.lower())
    for role, pattern in ROLES.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return role
    return "train"


def _hold_out_tenths(text: NamedText, dev: NamedText | None) -> tuple[NamedText, NamedText, NamedTexts]:
    """The sentences to learn from, those for `dev` (unless it is given), and the last tenth to score."""
    dev_start = len(text) * 8 // 10
    test_start = len(text) * 9 // 10
    scored = {text.corpus.documents[-1].name: text.part(test_start, len(text))}
    return text.part(0, test_start if dev else dev_start), dev or text.part(dev_start, test_start), scored
