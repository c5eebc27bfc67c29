"""PMI-LANG (Jäger 2013): PMI scores and gap penalties under which related languages look most related."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.pmi import PMI, plain_scores
from torchcog.cognates.models.pmi_lang.languages import Languages
from torchcog.cognates.models.pmi_lang.matrix import read_matrix
from torchcog.core.device import choose_device
from torchcog.core.errors import UserError
from torchcog.core.progress import log, progress_bar
from torchcog.core.settings import seed_setting, setting
from torchcog.dp import Scoring, Words, aligned_counts, alignment_scores

# The search for gap scores trains each candidate on a sample of word pairs, and judges it on doculect pairs.
SEARCH_WORD_PAIRS, SEARCH_DOCULECT_PAIRS = 100_000, 1000
CPU_DOCULECT_PAIRS_PER_SECOND = 20_000  # per thread


class PMILang(PMI):
    """Training starts from `gap_open`, `gap_extend` and `min_score`, and keeps what it finds in `fitted`."""

    name = "pmi_lang"

    matrix: str | Path | None = setting(
        None, "A published table of scores, in place of training or the shipped weights", stored=False
    )
    min_score: float = setting(4.0, "The least score of probable cognates", low=-100, high=100)
    max_derc: float = setting(0.7, "The greatest distance of related doculects", low=0, high=1)
    doculect_pairs: int = setting(1_000_000, "The most pairs of doculects to compare", low=1)
    passes: int = setting(10, "Re-estimations of the scores", low=1)
    trials: int = setting(100, "The most steps of the search for better gap scores and min_score")
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.fitted = torch.nn.Buffer(torch.from_numpy(self._start()))
        if self.matrix is not None:
            table = read_matrix(self.matrix)
            self.table.copy_(plain_scores().where(table.isnan(), table))
            self.trained_on = f"the matrix {Path(self.matrix).name}"

    def _start(self) -> np.ndarray:
        return np.array([self.gap_open, self.gap_extend, self.min_score], float)

    @classmethod
    def from_matrix(cls, path: str | Path, **settings: Any) -> Self:
        """Take the scores from a published table, and `gap_open` and `gap_extend` as they are given."""
        return cls(matrix=path, **settings)

    @property
    def scoring(self) -> Scoring:
        return Scoring(super().scoring.table, *self.fitted[:2].tolist())

    @staticmethod
    def examples(
        parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str
    ) -> Languages:
        return Languages.of(parts, source, selection)

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: Languages, device: str = "auto") -> None:
        for model in models:
            n_compared = min(model.doculect_pairs, len(examples.core[0]) ** 2 // 2)
            cpu_seconds = n_compared / CPU_DOCULECT_PAIRS_PER_SECOND / torch.get_num_threads()
            model._fit(replace(examples, words=examples.words.to(choose_device(device, cpu_seconds))))

    def _fit(self, languages: Languages) -> None:
        rng = np.random.default_rng(self.seed)
        related = languages.related(self.max_derc, self.doculect_pairs, rng)
        if not len(related):
            raise UserError(
                f"{languages.source}: no two doculects look related; give closer ones or a higher max_derc"
            )
        pairs = languages.potential_cognates(related).to(languages.words.device)
        log.info(f"{len(related):,} pairs of doculects look related, with {len(pairs):,} potential cognates")
        a, b = (languages.words[side] for side in pairs.T)
        frequencies = languages.sound_frequencies()
        tried = torch.from_numpy(np.sort(rng.permutation(len(pairs))[:SEARCH_WORD_PAIRS])).to(a.device)
        some_a, some_b = a[tried], b[tried]

        def mean_distance(candidate: np.ndarray) -> float:
            bar.update()
            if not candidate[0] <= candidate[1] <= 0:
                return 1.0
            scoring = self._estimate(some_a, some_b, frequencies, *candidate)
            return float(languages.distances(related[:SEARCH_DOCULECT_PAIRS], scoring).mean())

        best = self._start()
        if self.trials:
            from scipy.optimize import minimize  # slow to import

            simplex = best + np.array([[0, 0, 0], [-1, 0, 0], [-0.5, -0.5, 0], [0, 0, 1]])
            options = {"maxfev": self.trials, "initial_simplex": simplex, "xatol": 0.02, "fatol": 1e-5}
            with progress_bar("fitting gap scores", self.trials, "trials") as bar:
                best = minimize(mean_distance, best, method="Nelder-Mead", options=options).x
        self.table.copy_(self._estimate(a, b, frequencies, *best).table)
        self.fitted.copy_(torch.from_numpy(best))
        self.trained_on = f"{languages.size} from {Path(languages.source).name}"
        log.info("gap_open {:.3f}, gap_extend {:.3f}, min_score {:.3f}".format(*best))

    def _estimate(
        self, a: Words, b: Words, frequencies: Tensor, gap_open: float, gap_extend: float, min_score: float
    ) -> Scoring:
        """Start from the edit alignments of all pairs; then recount those that score at least `min_score`."""
        counts = aligned_counts(a, b, Scoring.unit_cost(len(ALPHABET)))
        scoring = Scoring(self._pmi(counts, frequencies), gap_open, gap_extend)
        for _ in range(self.passes):
            probable = alignment_scores(a, b, scoring) >= min_score
            counts, before = aligned_counts(a[probable], b[probable], scoring), counts
            if counts.equal(before):
                break
            scoring = scoring._replace(table=self._pmi(counts, frequencies))
        return scoring

    def _pmi(self, counts: Tensor, frequencies: Tensor) -> Tensor:
        """As in the other PMI models, smoothing alone is no evidence."""
        counts = (counts + counts.T).cpu().double()
        joint = (counts + self.pseudocount) / (counts + self.pseudocount).sum()
        pmi, heard = (joint / frequencies.outer(frequencies)).log(), counts.any(0)
        return pmi.where(counts > 0, pmi.clamp(max=0)).float().where(heard.outer(heard), plain_scores())
