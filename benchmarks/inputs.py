"""The benchmarks' data."""

from functools import cache

from omegaconf import OmegaConf

import torchcog
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.pairs import training_pairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.core.catalogue import CONF
from torchcog.dp import Words

wordlist = cache(torchcog.read_wordlist)


def asjp_nodes(concept: str | None = None, classification: str | None = None) -> Nodes:
    """The distinct forms of ASJP 20, for one concept or all. Repeated forms would flatter our CPU loop."""
    asjp = wordlist("asjp20")
    groups = asjp.groups(classification)
    if concept:
        groups[asjp.concept_ids != asjp.concept_ids[asjp.concepts.index(concept)]] = -1
    return Nodes(asjp, groups)


def out_of_family_pairs() -> torchcog.WordPairs:
    """As many pairs from ASJP 17 as the paper trains on."""
    protocol = OmegaConf.load(CONF / "protocol" / "out_of_family.yaml")
    selection = Selection(leave_out=protocol.leave_out, max_pairs=protocol.max_pairs)
    return training_pairs([wordlist("asjp17")], "asjp17", selection, "auto")


def spelled(words: Words) -> list[str]:
    rows = zip(words.sounds.tolist(), words.lengths.tolist(), strict=True)
    return ["".join(ALPHABET[sound] for sound in sounds[:length]) for sounds, length in rows]
