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
from torchcog.core.progress import some_of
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
        """Each word's concept, within its family if the list names families; -1 if it is not selected."""
        groups = wordlist.groups(self.classification if wordlist.families else None)
        if self.families:
            groups[~self._in_families(wordlist, "families")] = -1
        groups[self._in_families(wordlist, "leave_out")] = -1
        return groups

    def whole_lists(self, lists: Sequence[WordList]) -> list[WordList]:
        """The lists that hold a family which is wanted, and none that is left out."""
        known = {key: name for wordlist in lists for key, name in wordlist.kin.items()}
        for key in ("families", "leave_out"):
            if unknown := [name for name in getattr(self, key) if name_key(name) not in known]:
                examples = some_of(known.values(), 5) or "that in the FAMILY column of a list"
                raise UserError(
                    f"{key}: no list is of the family '{unknown[0]}'; name one such as {examples}"
                )
        wanted, unwanted = (set(map(name_key, names)) for names in (self.families, self.leave_out))
        return [x for x in lists if not unwanted & x.kin.keys() and (wanted & x.kin.keys() or not wanted)]

    def sample(self, n_pairs: int) -> Tensor | slice:
        """The pairs to keep. They are the same for every seed, so that a sweep shares them."""
        if self.max_pairs is None or n_pairs <= self.max_pairs:
            return slice(None)
        return torch.from_numpy(np.sort(np.random.default_rng(0).permutation(n_pairs)[: self.max_pairs]))

    def _in_families(self, wordlist: WordList, key: str) -> np.ndarray:
        """The words in a family that the setting `key` names, in any classification."""
        wanted, found = {name_key(name): name for name in getattr(self, key)}, np.zeros(len(wordlist), bool)
        if not wanted:
            return found
        examples = some_of(dict.fromkeys(filter(None, wordlist.family_names(self.classification))), 5)
        key_of = {name: name_key(name) for name in set().union(*wordlist.families.values()) if name}
        for family_key, name in wanted.items():
            if family_key not in key_of.values():
                problem = f"{wordlist.source} has no family '{name}'"
                raise UserError(f"{key}: {problem}; name one such as {examples}")
        for names in wordlist.families.values():
            found |= np.fromiter((key_of.get(name) in wanted for name in names), bool)
        return found
