"""PMI-LANG (Jäger 2013): the PMI scores and gap scores under which related doculects are closest."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.models.base import describe_examples
from torchcog.cognates.models.pmi import PMI, plain_scores
from torchcog.cognates.models.pmi_lang.matrix import read_matrix
from torchcog.cognates.models.pmi_lang.pooled_lists import PooledLists
from torchcog.core.device import choose_device
from torchcog.core.errors import UserError
from torchcog.core.progress import log, progress_bar
from torchcog.core.settings import seed_setting, setting
from torchcog.dp import Scoring, Words, aligned_counts, alignment_scores

# The search for gap scores trains each candidate on a sample of word pairs, and judges it on doculect pairs.
SEARCH_WORD_PAIRS = 100_000
SEARCH_DOCULECT_PAIRS = 1000
CPU_DOCULECT_PAIRS_PER_SECOND = 20_000  # per thread


class PMILang(PMI):
    """PMI scores and gap scores that are learned from whole word lists, by finding the related doculects.

    Its keyword arguments are the settings of `model=pmi_lang`. Of those, `gap_open`, `gap_extend` and
    `min_score` only say where training starts its search.

    Attributes:
        table: [sound, sound] The score of aligning two sounds, in the order of `ALPHABET`.
        fitted: [3] The `gap_open`, `gap_extend` and `min_score` at which the search ended.
    """

    name = "pmi_lang"
    training_data = staticmethod(PooledLists)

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
        self.fitted = torch.nn.Buffer(torch.from_numpy(self._search_start()))
        if self.matrix is not None:
            table = read_matrix(self.matrix)
            self.table.copy_(plain_scores().where(table.isnan(), table))
            self.trained_on = f"the matrix {Path(self.matrix).name}"

    @classmethod
    def from_matrix(cls, path: str | Path, **settings: Any) -> Self:
        """Make a model from a published table of scores, without training.

        Args:
            path: A text file with ASJP's symbols above its columns, or the name of public data.
            **settings: Other settings. `gap_open` and `gap_extend` are used as they are given.

        Returns:
            The model, ready to use.
        """
        return cls(matrix=path, **settings)

    @property
    def scoring(self) -> Scoring:
        """The trained table with the fitted gap scores, for `dp.align` and the like."""
        return Scoring(super().scoring.table, *self.fitted[:2].tolist())

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: PooledLists, device: str = "auto") -> None:
        """Train the models one after the other, on what `training_data` returned."""
        for model in models:
            n_compared = min(model.doculect_pairs, len(examples.core_doculects) ** 2 // 2)
            cpu_seconds = n_compared / CPU_DOCULECT_PAIRS_PER_SECOND / torch.get_num_threads()
            examples.words = examples.words.to(choose_device(device, cpu_seconds))
            model._fit(examples)

    def _fit(self, lists: PooledLists) -> None:
        """Find potential cognates, search for gap scores on a sample, and estimate the table on all."""
        rng = np.random.default_rng(self.seed)
        related = lists.related(self.max_derc, self.doculect_pairs, rng)
        if not len(related):
            advice = "give closer ones or a higher max_derc"
            raise UserError(f"{lists.source}: no two doculects look related; {advice}")
        pairs = lists.potential_cognates(related).to(lists.words.device)
        log.info(f"{len(related):,} pairs of doculects look related, with {len(pairs):,} potential cognates")
        a, b = (lists.words[side] for side in pairs.T)
        frequencies = lists.sound_frequencies()
        sample = torch.from_numpy(np.sort(rng.permutation(len(pairs))[:SEARCH_WORD_PAIRS])).to(a.device)
        sampled_a, sampled_b = a[sample], b[sample]

        def mean_derc(candidate: np.ndarray) -> float:
            scoring = self._estimate(sampled_a, sampled_b, frequencies, *candidate)
            return float(lists.distances(related[:SEARCH_DOCULECT_PAIRS], scoring).mean())

        best = self._search(mean_derc) if self.trials else self._search_start()
        self.table.copy_(self._estimate(a, b, frequencies, *best).table)
        self.fitted.copy_(torch.from_numpy(best))
        self.trained_on = describe_examples(lists)
        log.info("gap_open {:.3f}, gap_extend {:.3f}, min_score {:.3f}".format(*best))

    def _search_start(self) -> np.ndarray:
        return np.array([self.gap_open, self.gap_extend, self.min_score], float)

    def _search(self, mean_derc: Callable[[np.ndarray], float]) -> np.ndarray:
        """Return the array (gap_open, gap_extend, min_score) with the least `mean_derc`, by Nelder-Mead."""
        from scipy.optimize import minimize  # slow to import

        def loss(candidate: np.ndarray) -> float:
            bar.update()
            gap_open, gap_extend, _ = candidate
            return mean_derc(candidate) if gap_open <= gap_extend <= 0 else 1.0

        simplex = self._search_start() + np.array([[0, 0, 0], [-1, 0, 0], [-0.5, -0.5, 0], [0, 0, 1]])
        options = {"maxfev": self.trials, "initial_simplex": simplex, "xatol": 0.02, "fatol": 1e-5}
        with progress_bar("fitting gap scores", self.trials, "trials") as bar:
            return minimize(loss, simplex[0], method="Nelder-Mead", options=options).x

    def _estimate(
        self, a: Words, b: Words, frequencies: Tensor, gap_open: float, gap_extend: float, min_score: float
    ) -> Scoring:
        """Estimate the table from the potential cognates `a[i]` and `b[i]`, and the `frequencies` [sound].

        The first counts come from the edit alignments of all pairs. Each pass then aligns the pairs again,
        and counts only those that score at least `min_score`.
        """
        counts = aligned_counts(a, b, Scoring.unit_cost(len(ALPHABET)))
        for _ in range(self.passes):
            scoring = Scoring(self._pmi(counts, frequencies), gap_open, gap_extend)
            is_probable = alignment_scores(a, b, scoring) >= min_score
            new_counts = aligned_counts(a[is_probable], b[is_probable], scoring)
            if new_counts.equal(counts):
                return scoring
            counts = new_counts
        return Scoring(self._pmi(counts, frequencies), gap_open, gap_extend)

    def _pmi(self, counts: Tensor, frequencies: Tensor) -> Tensor:
        """Turn the `counts` [sound, sound] of aligned sounds into PMI scores.

        The pseudocount alone must not raise a score. So two sounds that were never aligned with each other
        score at most 0, and a sound that was never aligned at all keeps the plain scores.
        """
        counts = (counts + counts.T).cpu().double()
        joint = (counts + self.pseudocount) / (counts + self.pseudocount).sum()
        pmi = (joint / frequencies.outer(frequencies)).log()
        pmi = pmi.where(counts > 0, pmi.clamp(max=0)).float()
        was_aligned = counts.any(0)
        return pmi.where(was_aligned.outer(was_aligned), plain_scores())
