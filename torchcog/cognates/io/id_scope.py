"""Whether a cognate id names one set in the whole list, or one in each concept or family."""

import re
from dataclasses import replace

import numpy as np
from numpy import ndarray

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.names import number_names
from torchcog.cognates.data.wordlist import OWN_CLASSIFICATION, WordList

FIRST_IDS = ("1", "A", "a", "I")
MIN_USES = 6  # of ids in concepts; with fewer, a recurring id is no sign that the ids restart
LOAN_ID = re.compile(r"[-−]\d+")


def with_sets_in_concepts(codes: Codes, wordlist: WordList) -> Codes:
    """From a set for each label to one for each label in each concept."""
    return _with_sets(codes, codes.sets + len(codes.labels) * wordlist.concept_ids[codes.words])


def with_sets_as_meant(codes: Codes, wordlist: WordList, began_unique: bool) -> Codes:
    """From a set for each label to the sets that the coder meant. A loan's negative id is a set of its own.

    Ids that `began_unique`, in a result or in CLDF, are taken to restart only on strong evidence.
    """
    is_loan = np.array([bool(LOAN_ID.fullmatch(label)) for label in codes.labels])[codes.sets]
    alone = -1 - np.arange(len(is_loan))
    codes = _with_sets(codes, np.where(is_loan, alone, codes.sets))
    concepts = wordlist.concept_ids[codes.words]
    if not began_unique and OWN_CLASSIFICATION in wordlist.families:
        families = number_names(wordlist.families[OWN_CLASSIFICATION])[codes.words] + 1
        if _restart_in_families(codes, concepts, families):
            codes = _with_sets(codes, codes.sets + len(codes.labels) * families)
    restarts = _restart_in_concepts(codes.select(~is_loan), concepts[~is_loan], began_unique)
    return _with_sets(codes, codes.sets + len(codes.labels) * concepts * restarts[codes.sets])


def _with_sets(codes: Codes, keys: ndarray) -> Codes:
    """A set for each key [judgement], in the order of their first words."""
    _, firsts, sets = np.unique(keys, return_index=True, return_inverse=True)
    labels = [codes.labels[set_] for set_ in codes.sets[np.sort(firsts)].tolist()]
    return replace(codes, labels=labels, sets=firsts.argsort().argsort()[sets])


def _restart_in_families(codes: Codes, concepts: ndarray, families: ndarray) -> bool:
    """Whether most ids that occur in several families stand for other concepts in each."""
    if families.min() == families.max():
        return False

    def n_distinct(*columns: ndarray) -> ndarray:
        """[set] How many combinations of these values it has."""
        sets = np.unique(np.stack([codes.sets, *columns]), axis=1)[0]
        return np.bincount(sets, minlength=len(codes.labels))

    in_several_families = n_distinct(families) > 1
    shares_no_concept = n_distinct(concepts, families) == n_distinct(concepts)
    return bool(2 * (in_several_families & shares_no_concept).sum() > in_several_families.sum())


def _restart_in_concepts(codes: Codes, concepts: ndarray, began_unique: bool) -> ndarray:
    """[set] Whether its id counts within each concept."""
    n_sets = len(codes.labels)
    used_concepts, used_sets = np.divmod(np.unique(concepts * n_sets + codes.sets), n_sets)
    n_concepts = len(np.unique(used_concepts))
    spread = np.bincount(used_sets, minlength=n_sets)  # [set] over how many concepts
    ids_recur = len(used_sets) >= max(MIN_USES, 2 * int(np.count_nonzero(spread)))
    # In a short list, it is enough that the first id recurs and every concept shares an id with another.
    first_id_recurs = any(codes.labels[set_] in FIRST_IDS for set_ in np.flatnonzero(spread > 1))
    all_concepts_share = len(np.unique(used_concepts[spread[used_sets] > 1])) >= 0.9 * n_concepts
    if ids_recur or (first_id_recurs and all_concepts_share and not began_unique):
        return np.ones(n_sets, bool)
    return spread >= max(MIN_USES, n_concepts / 2)  # no root means half of everything
