"""Deciding the scope of cognate ids: whether an id names one set in the whole list, or one in each concept.

Many coders restart their ids in each concept, or in each family. The functions here take `Codes` with one set
for each distinct label, and split those sets accordingly.
"""

from dataclasses import replace

import numpy as np
from numpy import ndarray

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.names import number_names
from torchcog.cognates.data.wordlist import FAMILY_COLUMN, WordList
from torchcog.cognates.io.sets.id_cells import LOAN_ID
from torchcog.core.numbering import number

FIRST_IDS = ("1", "A", "a", "I")  # with which a coder would restart
MIN_USES = 6  # with fewer pairs of an id and a concept, a recurring id is no sign that the ids restart


def split_by_concept(codes: Codes, wordlist: WordList) -> Codes:
    """Return codes with a set for each label in each concept."""
    return _split_sets(codes, wordlist.concept_ids[codes.words])


def split_by_inferred_scope(codes: Codes, wordlist: WordList, presumed_unique: bool) -> Codes:
    """Return codes with the sets that the coder seems to have meant. Each loan gets a set of its own.

    The ids of a result or of a CLDF dataset are `presumed_unique`. They are never split by family, and by
    concept only if they recur widely.
    """
    is_loan = np.array([bool(LOAN_ID.fullmatch(label)) for label in codes.labels])[codes.sets]  # [judgement]
    codes = _split_sets(codes, np.where(is_loan, is_loan.cumsum(), 0))
    concepts = wordlist.concept_ids[codes.words]
    if not presumed_unique and FAMILY_COLUMN in wordlist.families:
        families = number_names(wordlist.families[FAMILY_COLUMN])[codes.words] + 1
        if _ids_restart_in_families(codes, concepts, families):
            codes = _split_sets(codes, families)
    is_local = _ids_local_to_concepts(codes.select(~is_loan), concepts[~is_loan], presumed_unique)
    return _split_sets(codes, np.where(is_local[codes.sets], concepts, 0))


def _split_sets(codes: Codes, groups: ndarray) -> Codes:
    """Split every set by `groups` [judgement], and number the new sets in the order of their first words."""
    n_sets = len(codes.labels)
    keys, new_sets = number((codes.sets + n_sets * groups).tolist())
    return replace(codes, labels=[codes.labels[key % n_sets] for key in keys], sets=new_sets)


def _ids_restart_in_families(codes: Codes, concepts: ndarray, families: ndarray) -> bool:
    """Whether most ids that occur in several families belong to other concepts in each.

    `concepts` and `families` are integers [judgement].
    """
    if families.min() == families.max():
        return False

    def n_distinct(*columns: ndarray) -> ndarray:
        """Return [set] how many combinations of these values the set's judgements have."""
        sets = np.unique(np.stack([codes.sets, *columns]), axis=1)[0]
        return np.bincount(sets, minlength=len(codes.labels))

    in_several_families = n_distinct(families) > 1
    families_share_no_concept = n_distinct(concepts, families) == n_distinct(concepts)
    return bool(2 * (in_several_families & families_share_no_concept).sum() > in_several_families.sum())


def _ids_local_to_concepts(codes: Codes, concepts: ndarray, presumed_unique: bool) -> ndarray:
    """Return [set] whether its id names another set in each of the `concepts` [judgement]."""
    n_sets = len(codes.labels)
    # A use is a distinct pair of a concept and an id.
    concept_of_use, set_of_use = np.divmod(np.unique(concepts * n_sets + codes.sets), n_sets)
    n_concepts = len(np.unique(concept_of_use))
    n_concepts_of_set = np.bincount(set_of_use, minlength=n_sets)
    recurs = n_concepts_of_set > 1
    ids_recur_widely = len(set_of_use) >= max(MIN_USES, 2 * int(np.count_nonzero(n_concepts_of_set)))
    # In a short list, it is enough that the first id recurs and nearly every concept has a recurring id.
    first_id_recurs = any(codes.labels[set_] in FIRST_IDS for set_ in np.flatnonzero(recurs))
    concepts_share_ids = len(np.unique(concept_of_use[recurs[set_of_use]])) >= 0.9 * n_concepts
    if ids_recur_widely or (first_id_recurs and concepts_share_ids and not presumed_unique):
        return np.ones(n_sets, bool)
    # A root may have several meanings, but not half of all the concepts.
    return n_concepts_of_set >= max(MIN_USES, n_concepts / 2)
