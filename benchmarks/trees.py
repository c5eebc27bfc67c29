"""Neighbour-joining trees of five families, by generalised quartet distance to Glottolog's."""

from itertools import combinations

import dendropy
import numpy as np

import torchcog
from benchmarks.adaptive import without_family
from torchcog.cognates.data.names import name_key
from torchcog.data.registry import locate

FAMILIES = {"aa": "Austroasiatic", "an": "Austronesian", "ie": "Indo-European", "pn": "Pama-Nyungan"}
FAMILIES |= {"st": "Sino-Tibetan"}
MODELS = ("adaptive", "lexstat", "online_pmi")  # the first with the family left out


def steps_between(newick: str, leaves: list[str]) -> np.ndarray:
    tree = dendropy.Tree.get(data=newick, schema="newick", preserve_underscores=True)
    paths, taxa = tree.phylogenetic_distance_matrix(), list(map(tree.taxon_namespace.get_taxon, leaves))
    return np.array([[paths.path_edge_count(a, b) for b in taxa] for a in taxa])


def quartet_distance(reference: np.ndarray, found: np.ndarray) -> float:
    """Of the quartets that the reference resolves, the share that the other tree resolves differently."""
    a, b, c, d = np.array(list(combinations(range(len(reference)), 4))).T
    expected, given = (
        np.stack([x[a, b] + x[c, d], x[a, c] + x[b, d], x[a, d] + x[b, c]]) for x in (reference, found)
    )
    is_resolved = expected.min(0) < expected.max(0)
    return float((expected.argmin(0) != given.argmin(0))[is_resolved].mean())


def run() -> None:
    [codes] = locate("_glottolog/codes")
    code_of = {
        name_key(line.split("\t")[0]): line.split()[-1] for line in codes.read_text("utf-8").splitlines()
    }
    print(
        "\nGeneralised quartet distance to Glottolog\n" + " " * 24,
        *(f"{x:>10}" for x in ("experts", *MODELS)),
    )
    for family, name in FAMILIES.items():
        wordlist = torchcog.read_wordlist(f"extra/rama2018/{family}")
        glottolog = locate(f"_glottolog/{family}")[0].read_text("utf-8")
        # Of the doculects with one Glottocode, the first stands for it.
        doculect_of = {code_of.get(name_key(doculect)): doculect for doculect in reversed(wordlist.doculects)}
        shared = [code for code in doculect_of if code and code in glottolog]
        reference = steps_between(glottolog, shared)
        codings = (
            torchcog.read_cognates(wordlist),
            *(
                torchcog.cluster(wordlist, model)
                for model in (*without_family([wordlist]).values(), *MODELS[1:])
            ),
        )
        found = (
            steps_between(sets.tree().newick(), [doculect_of[code] for code in shared]) for sets in codings
        )
        print(
            f"  {name:16}{len(shared):6}",
            *(f"{quartet_distance(reference, x):10.3f}" for x in found),
            flush=True,
        )
