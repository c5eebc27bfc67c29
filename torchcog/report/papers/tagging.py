"""Tables 1 to 3 and the correlations of Cardenas et al. (2019), for any runs and data."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from torchcog.report.papers.udpipe import udpipe_tags
from torchcog.report.tables import Cells, Rows, pivot
from torchcog.tagging import metrics
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.models.cipher.model import CipherAvg, CipherTagger
from torchcog.tagging.models.cipher.typology import is_in_wals, wals_similarity
from torchcog.tagging.models.clusters import Clusters
from torchcog.tagging.models.tagger import Tagger


class TaggingRun(NamedTuple):
    """A trained model and its texts."""

    model: Clusters
    lang: str | None  # the code of the language, if it is known
    parts: list[Corpus]  # a corpus for each file of its data
    scored: dict[str, Corpus]  # the tagged files to score it on, by their names

    @property
    def language(self) -> str:
        """What tables call its language: the code, or else the name of the first scored file."""
        return self.lang or next(iter(self.scored))

    @property
    def scored_text(self) -> Corpus:
        return Corpus.join(list(self.scored.values()))


def purity_table(jobs: list[TaggingRun], _figure: Path) -> tuple[Rows, str]:
    """Table 1: how well the word clusters match the gold tags, for each language and choice of settings."""
    cells: Cells = defaultdict(dict)
    for job, label in _with_differing_settings(jobs):
        text = Corpus.join([part for part in job.parts if part.has_tags] or [job.scored_text])
        for measure, score in metrics.purity(text.gold(), job.model.assign(text)).items():
            cells[measure, label][job.language] = 100 * score
        cells["mi_bits", label][job.language] = metrics.mutual_information(
            job.model.word_clusters.cluster_bigrams
        )
    measures = [measure for measure, _ in cells]
    by_measure = dict(sorted(cells.items(), key=lambda item: measures.index(item[0][0])))
    note = "In percent of all tagged tokens, not only the scored file's."
    return pivot(["measure", "settings"], by_measure), note


def accuracy_table(jobs: list[TaggingRun], _figure: Path) -> tuple[Rows, str]:
    """The accuracy of the tags in each language, and its mean, for each choice of settings."""
    cells: Cells = defaultdict(dict)
    for job, label in _with_differing_settings(jobs):
        if isinstance(job.model, Tagger):
            cells[label,][job.language] = _percent_correct(job.model.tag(job.scored_text))
    for by_language in cells.values():
        by_language["mean"] = fmean(by_language.values())
    return pivot(["settings"], cells), "In percent."


def parents_table(jobs: list[TaggingRun], _figure: Path) -> tuple[Rows, str]:
    """Table 2: the accuracy with each parent language alone, and with their mean."""
    cells: Cells = defaultdict(dict)
    for job, model in _cipher_jobs(jobs):
        cells[job.language,] |= _accuracy_by_parent(model, job.scored_text)
        if isinstance(model, CipherAvg):
            cells[job.language,][model.name] = _percent_correct(model.tag(job.scored_text))
    return pivot(["language"], cells), "Accuracy in percent. `own` has seen the language's own tags."


def nouns_table(jobs: list[TaggingRun], _figure: Path) -> tuple[Rows, str]:
    """Table 3: precision, recall and F for NOUN, beside UDPipe trained on the files that are not scored."""
    cells: Cells = defaultdict(dict)
    note = "In percent."
    for job in jobs:
        if not (job.scored and isinstance(job.model, Tagger)):
            continue
        text = job.scored_text
        tags_by_tagger = {job.model.name: job.model.tag(text).tags}
        training = [part for part in job.parts if part.has_tags and part not in job.scored.values()]
        try:
            if training:
                tags_by_tagger["udpipe"] = udpipe_tags(Corpus.join(training), text)
        except ModuleNotFoundError:
            note = 'In percent. For the supervised columns, run pip install ".[udpipe]" in a clone.'
        for tagger, tags in tags_by_tagger.items():
            scores = metrics.per_tag(metrics.contingency(text.gold(), tags)).get("NOUN", (np.nan,) * 3)
            for measure, score in zip(("p", "r", "f"), scores, strict=False):
                cells[job.language,][f"{tagger}_{measure}"] = 100 * score
    return pivot(["language"], cells), note


def correlations_table(jobs: list[TaggingRun], _figure: Path) -> tuple[Rows, str]:
    """Section 5.1: how well a parent's perplexity, or its similarity in WALS, predicts its accuracy."""
    from scipy.stats import pearsonr, zscore  # slow to import

    # By language and predictor: for each parent, the predictor's value and the accuracy.
    points: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for job, model in _cipher_jobs(jobs):
        accuracies = _accuracy_by_parent(model, job.scored_text)
        perplexities = zscore(model.perplexities.cpu().numpy()) if len(accuracies) > 1 else []
        for (parent, lang), perplexity in zip(model.parent_langs.items(), perplexities, strict=False):
            points[job.language, "perplexity"].append((perplexity, accuracies[parent]))
            if is_in_wals(job.lang) and is_in_wals(lang):
                points[job.language, "wals"].append((wals_similarity(job.lang, lang), accuracies[parent]))
    for (_language, predictor), pairs in list(points.items()):
        points["all", predictor] += pairs
    cells: Cells = defaultdict(dict)
    for (language, predictor), pairs in points.items():
        if len(pairs) > 2:
            r, p_value = pearsonr(*np.transpose(pairs))
            cells[language,] |= {f"{predictor}_r": r, f"{predictor}_p": p_value}
    note = "Pearson's r with accuracy, and its p. Perplexities are z-scores per language."
    return pivot(["language"], cells), note


REPORTS = {
    "purity": purity_table,
    "accuracy": accuracy_table,
    "parents": parents_table,
    "nouns": nouns_table,
    "correlations": correlations_table,
}


def _cipher_jobs(jobs: list[TaggingRun]) -> Iterator[tuple[TaggingRun, CipherTagger]]:
    """Each scored job whose model is a cipher, with that model."""
    return ((job, job.model) for job in jobs if job.scored and isinstance(job.model, CipherTagger))


def _with_differing_settings(jobs: list[TaggingRun]) -> Iterator[tuple[TaggingRun, str]]:
    """Each scored job, with a label such as "clusters=100" of the settings that differ between jobs."""
    per_job = [{"model": job.model.name} | job.model.settings for job in jobs]
    for job, settings in zip(jobs, per_job, strict=True):
        keys = [
            key for key, value in settings.items() if any(other.get(key, value) != value for other in per_job)
        ]
        if job.scored:
            yield job, " ".join(f"{key}={settings[key]}" for key in keys or ["model"])


def _percent_correct(tagged: TaggedText) -> float:
    return 100 * metrics.accuracy(tagged.confusion())


def _accuracy_by_parent(model: CipherTagger, text: Corpus) -> dict[str, float]:
    """The percentage of correct tags when each parent language alone is used."""
    return {name: _percent_correct(model.tag(text, [name])) for name in model.parent_names}
