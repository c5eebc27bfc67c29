"""`adaptive` with each family left out: beside LingPy, with experts' help, and its calibration."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

import torchcog
from benchmarks.lingpy_sets import lingpy_f_and_seconds
from benchmarks.timing import run_python
from torchcog import Adaptive, WordList
from torchcog.cognates.data.morpheme_list import morphemes_of
from torchcog.cognates.io.datasets import read_data
from torchcog.cognates.models.adaptive.model import CodedLists

Models = dict[WordList, Adaptive]


def without_family(scored: Iterable[WordList]) -> Models:
    return Adaptive().fit_with_held_out(CodedLists(list(read_data("cleaned").values()), "cleaned"), scored)


def word_f(wordlist: WordList, ids: np.ndarray) -> np.ndarray:
    """Each word's B-cubed F among those that the experts coded; NaN for the others."""
    words = np.flatnonzero((wordlist.cognates >= 0) & (ids > 0))
    concepts, gold, found = wordlist.concept_ids[words], wordlist.cognates[words], ids[words]

    def sizes(*labels: np.ndarray) -> np.ndarray:
        _, sets, counts = np.unique(
            np.stack([concepts, *labels], 1), axis=0, return_inverse=True, return_counts=True
        )
        return counts[sets]

    scores = np.full(len(ids), np.nan)
    scores[words] = 2 * sizes(gold, found) / (sizes(gold) + sizes(found))
    return scores


def lingpy_partial_f(wordlist: torchcog.WordList) -> float:
    """LingPy's partial LexStat with InfoMap at 0.55, scored like ours: by morphemes, concept by concept."""
    from lingpy.compare.partial import Partial

    words = zip(wordlist.doculects, wordlist.concepts, wordlist.segments, strict=True)
    rows = {
        id_: [doculect, concept, "".join(x), list(x)] for id_, (doculect, concept, x) in enumerate(words, 1)
    }
    partial = Partial({0: ["doculect", "concept", "ipa", "tokens"]} | rows, split_on_tones=False)
    partial.get_partial_scorer()
    partial.partial_cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="found")
    ids = np.array([id_ for row in rows for id_ in partial[row, "found"]])
    return torchcog.CognateSets(morphemes_of(wordlist)[0], ids + 1, np.ones(len(ids))).score().f


def beside_lingpy(lists: dict[str, WordList], models: Models) -> None:
    print(f"\n{'F, each family left out':34}adaptive  lexstat   LingPy")
    rows = []
    for name, wordlist in lists.items():
        ours = (torchcog.cluster(wordlist, x, partial=False).score().f for x in (models[wordlist], "lexstat"))
        rows.append((*ours, lingpy_f_and_seconds("lexstat", wordlist)[0]))
        print(f"  {name:31}", *(f"{f:8.4f}" for f in rows[-1]), flush=True)
    print(f"  {'mean':31}", *(f"{f:8.4f}" for f in np.mean(rows, 0)))


def partial_cognates(wordlist: WordList, models: Models) -> None:
    ours = torchcog.cluster(wordlist, models[wordlist], partial=True).parts.sets.score().f
    print(f"\nPartial cognates of liusinitic: adaptive {ours:.4f}, LingPy {lingpy_partial_f(wordlist):.4f}")


def calibration(models: Models) -> None:
    print("\nConfidence: share of the words, their mean confidence, their mean F")
    found = [torchcog.cluster(wordlist, model, partial=False) for wordlist, model in models.items()]
    claims, scores = (
        np.concatenate(x)
        for x in zip(*((x.confidences, word_f(x.wordlist, x.ids)) for x in found), strict=True)
    )
    weights = np.concatenate([np.full(len(x.ids), 1 / len(x.ids) / len(found)) for x in found])
    for low, high in ((0, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 1.01)):
        own = (low <= claims) & (claims < high) & ~np.isnan(scores)
        means = (np.average(x[own], weights=weights[own]) for x in (claims, scores))
        print(f"  from {low:.1f}", *(f"{x:6.3f}" for x in (weights[own].sum(), *means)))


def with_help(models: Models) -> None:
    print("\nMean F of the uncoded words: alone, with keep=true")
    for unit, share in (("concept", 0.1), ("concept", 0.5), ("doculect", 0.5)):
        rows = []
        for wordlist, model in models.items():
            ids = getattr(wordlist, f"{unit}_ids")
            is_coded = (np.random.default_rng(0).permutation(ids.max() + 1) < share * (ids.max() + 1))[ids]
            partly = replace(wordlist, codes=wordlist.codes.select(is_coded[wordlist.codes.words]))
            found = (torchcog.cluster(partly, model, keep=keep, partial=False) for keep in (False, True))
            rows.append([np.nanmean(word_f(wordlist, sets.ids)[~is_coded]) for sets in found])
        print(f"  {share:.0%} of the {unit}s coded", *(f"{f:7.4f}" for f in np.mean(rows, 0)), flush=True)


def speed() -> None:
    _, used = (run_python("-m", "torchcog", "cluster", "cleaned/abvd", "-o", "out.tsv") for _ in range(2))
    seconds = lingpy_f_and_seconds("lexstat", torchcog.read_wordlist("cleaned/abvd"))[1]
    print(f"\nCPU seconds on cleaned/abvd: adaptive {used.cpu_seconds:.1f}, LingPy {seconds:.0f}")


def run() -> None:
    lists = read_data("extra") | read_data("cldf")
    models = without_family(lists.values())
    beside_lingpy(lists, models)
    partial_cognates(lists["liusinitic"], models)
    calibration(models)
    with_help(models)
    speed()
