"""Which part of the data a model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.families import classification_setting
from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.wordlist import WordList
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few
from torchcog.core.settings import Settings, setting


@dataclass(frozen=True)
class Selection(Settings):
    """Choosing the training pairs"""

    max_ldn: float = setting(0.5, "The greatest edit distance (LDN) of probable cognates", low=0, high=1)
    families: Sequence[str] = setting((), "The families to learn from; by default all", commas_sweep="always")
    leave_out: Sequence[str] = setting((), "Families not to learn from", commas_sweep="always")
    classification: str = classification_setting()
    max_pairs: int | None = setting(None, "Learn from a sample of this many word pairs", low=1)

    def groups(self, wordlist: WordList) -> np.ndarray:
        """[word] An id for its concept, within its family if the list names any; -1 if it is not selected."""
        groups = wordlist.groups(self.classification if wordlist.families else None)
        if self.families:
            groups[~self._in_families(wordlist, "families")] = -1
        if self.leave_out:
            groups[self._in_families(wordlist, "leave_out")] = -1
        return groups

    def whole_lists(self, lists: Sequence[WordList]) -> list[WordList]:
        """The lists that hold one of the `families`, if any are named, and no family of `leave_out`."""
        known = {key: name for wordlist in lists for key, name in wordlist.families_by_key.items()}
        for key in ("families", "leave_out"):
            for name in getattr(self, key):
                if name_key(name) not in known:
                    examples = first_few(known.values(), 5) or "that in the FAMILY column of a list"
                    raise UserError(f"{key}: no list is of the family '{name}'; name one such as {examples}")
        wanted = set(map(name_key, self.families))
        unwanted = set(map(name_key, self.leave_out))
        chosen = [words for words in lists if not wanted or wanted & words.families_by_key.keys()]
        return [words for words in chosen if not unwanted & words.families_by_key.keys()]

    def sample(self, n_pairs: int) -> Tensor | slice:
        """An index that keeps at most `max_pairs` of `n_pairs` pairs, in order.

        It is the same for every seed, so that the jobs of a sweep can share their pairs.
        """
        if self.max_pairs is None or n_pairs <= self.max_pairs:
            return slice(None)
        return torch.from_numpy(np.sort(np.random.default_rng(0).permutation(n_pairs)[: self.max_pairs]))

    def _in_families(self, wordlist: WordList, key: str) -> np.ndarray:
        """[word] Whether it is in a family that the setting `key` names, under any classification."""
        wanted = {name_key(name): name for name in getattr(self, key)}
        examples = first_few(dict.fromkeys(filter(None, wordlist.family_names(self.classification))), 5)
        key_of = {name: name_key(name) for name in set().union(*wordlist.families.values()) if name}
        for family_key, name in wanted.items():
            if family_key not in key_of.values():
                advice = f"name one such as {examples}"
                raise UserError(f"{key}: {wordlist.source} has no family '{name}'; {advice}")
        is_member = np.zeros(len(wordlist), bool)
        for names in wordlist.families.values():
            is_member |= np.fromiter((key_of.get(name) in wanted for name in names), bool)
        return is_member
