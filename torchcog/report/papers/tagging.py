"""Tables 1 to 3 and the correlations of Cardenas et al. (2019), for any runs and data."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from torchcog.report.papers.udpipe import udpipe_tags
from torchcog.report.tables import Rows, pivot
from torchcog.tagging import metrics
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.models.cipher.model import CipherAvg, CipherTagger
from torchcog.tagging.models.cipher.typology import is_in_wals, similarity
from torchcog.tagging.models.clusters import Clusters
from torchcog.tagging.models.tagger import Tagger


class Job(NamedTuple):
    model: Clusters
    lang: str | None
    parts: list[Corpus]  # the files of its data
    scored: dict[str, Corpus]

    @property
    def language(self) -> str:
        return self.lang or next(iter(self.scored))

    @property
    def scored_text(self) -> Corpus:
        return Corpus.join(list(self.scored.values()))


def purity(jobs: list[Job], _: Path) -> tuple[Rows, str]:
    """Table 1, and the effect of the number of clusters."""
    cells: dict[str, dict[tuple[str, ...], dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for job, label in _labelled(jobs):
        text = Corpus.join([part for part in job.parts if part.has_tags] or [job.scored_text])
        found = {key: 100 * x for key, x in metrics.purity(text.gold(), job.model.assign(text)).items()}
        for measure, value in (
            found | {"mi_bits": metrics.mutual_information(job.model.word_clusters.between)}
        ).items():
            cells[measure][measure, label][job.language] = value
    rows = {row: values for block in cells.values() for row, values in block.items()}
    return pivot(
        ["measure", "settings"], rows
    ), "In percent of all tagged tokens, not only the scored file's."


def accuracy(jobs: list[Job], _: Path) -> tuple[Rows, str]:
    rows: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for job, label in _labelled(jobs):
        if isinstance(job.model, Tagger):
            rows[label,][job.language] = _accuracy(job.model.tag(job.scored_text))
    return pivot(
        ["settings"], {row: x | {"mean": fmean(x.values())} for row, x in rows.items()}
    ), "In percent."


def parents(jobs: list[Job], _: Path) -> tuple[Rows, str]:
    """Table 2: the accuracy with each parent alone, and with their mean."""
    rows: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for job, model in _ciphers(jobs):
        rows[job.language,] |= _accuracy_by_parent(model, job.scored_text)
        if isinstance(model, CipherAvg):
            rows[job.language,][model.name] = _accuracy(model.tag(job.scored_text))
    return pivot(["language"], rows), "Accuracy in percent. `own` has seen the language's own tags."


def nouns(jobs: list[Job], _: Path) -> tuple[Rows, str]:
    """Table 3: the tag NOUN, beside a tagger that is trained on the files that are not scored."""
    rows, note = dict[tuple[str, ...], dict[str, float]](), "In percent."
    for job, model in ((job, job.model) for job in jobs if job.scored and isinstance(job.model, Tagger)):
        text = job.scored_text
        tags = {model.name: model.tag(text).tags}
        try:
            if training := [part for part in job.parts if part.has_tags and part not in job.scored.values()]:
                tags["udpipe"] = udpipe_tags(Corpus.join(training), text)
        except ModuleNotFoundError:
            note = 'In percent. For the supervised columns, run pip install ".[udpipe]" in a clone.'
        for name, given in tags.items():
            score = metrics.per_tag(metrics.contingency(text.gold(), given)).get("NOUN", (np.nan,) * 3)
            cells = {f"{name}_{key}": 100 * x for key, x in zip(("p", "r", "f"), score, strict=False)}
            rows.setdefault((job.language,), {}).update(cells)
    return pivot(["language"], rows), note


def correlations(jobs: list[Job], _: Path) -> tuple[Rows, str]:
    """Section 5.1: does a parent's perplexity, or its likeness in WALS, foretell its accuracy?"""
    from scipy.stats import pearsonr, zscore  # slow to import

    points: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for job, model in _ciphers(jobs):
        scores = _accuracy_by_parent(model, job.scored_text)
        perplexities = zscore(model.perplexities.cpu().numpy()) if len(scores) > 1 else []
        for (name, lang), perplexity in zip(model.parent_langs.items(), perplexities, strict=False):
            points[job.language, "perplexity"].append((perplexity, scores[name]))
            if is_in_wals(job.lang) and is_in_wals(lang):
                points[job.language, "wals"].append((similarity(job.lang, lang), scores[name]))
    for (_language, cue), own in list(points.items()):
        points["all", cue] += own
    rows: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for (language, cue), own in points.items():
        if len(own) > 2:
            found = pearsonr(*np.transpose(own))
            rows[language,] |= {f"{cue}_r": found.statistic, f"{cue}_p": found.pvalue}
    return pivot(
        ["language"], rows
    ), "Pearson's r with accuracy, and its p. Perplexities are z-scores per language."


REPORTS = {report.__name__: report for report in (purity, accuracy, parents, nouns, correlations)}


def _ciphers(jobs: list[Job]) -> Iterator[tuple[Job, CipherTagger]]:
    return ((job, job.model) for job in jobs if job.scored and isinstance(job.model, CipherTagger))


def _labelled(jobs: list[Job]) -> Iterator[tuple[Job, str]]:
    """Each job with the settings in which it differs from others."""
    settings = [{"model": job.model.name} | job.model.settings for job in jobs]
    for job, own in zip(jobs, settings, strict=True):
        keys = [key for key in own if any(other.get(key, own[key]) != own[key] for other in settings)]
        if job.scored:
            yield job, " ".join(f"{key}={own[key]}" for key in keys or ["model"])


def _accuracy(tagged: TaggedText) -> float:
    return 100 * metrics.accuracy(tagged.confusion())


def _accuracy_by_parent(model: CipherTagger, text: Corpus) -> dict[str, float]:
    return {name: _accuracy(model.tag(text, [name])) for name in model.parent_names}
