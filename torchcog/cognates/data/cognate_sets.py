"""Cognate sets, found or read from a file, and the tables that they are written to."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from torchcog.cognates.analysis.metrics import BCubed, b_cubed_against
from torchcog.cognates.analysis.trees.building import Tree, build_tree
from torchcog.cognates.analysis.trees.distances import doculect_distances
from torchcog.cognates.data.coding import Coding
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.cldf.writing import check_folder, write_cldf
from torchcog.cognates.io.datasets import read_wordlist
from torchcog.cognates.io.edictor import edictor_lines
from torchcog.cognates.io.output import TAB_SEPARATED_SUFFIXES, TABLE_SUFFIXES, write_delimited, write_table
from torchcog.cognates.io.reading import without_garbage_collection
from torchcog.cognates.io.results import read_coding, with_results
from torchcog.core.display import data_frame, table_html
from torchcog.core.errors import UserError, check_choice, check_flag
from torchcog.core.files import real_path
from torchcog.core.outputs import check_output, text_output

TABLE_FLAVOURS = ("typed", "edictor")


@dataclass(frozen=True, repr=False, eq=False)
class CognateSets(Coding):
    def __repr__(self) -> str:
        n_coded = np.count_nonzero(self.ids)
        uncoded = f"; {len(self.ids) - n_coded:,} not coded" if n_coded < len(self.ids) else ""
        return f"{n_coded:,} words in {len(np.unique(self.codes.sets)):,} cognate sets{uncoded}"

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each word, whose set is 0 if it has none."""
        return data_frame(self._columns(self.confidences))

    def _repr_html_(self) -> str:
        return table_html(self, self._columns(f"{x:.2f}" for x in self.confidences))

    def _columns(self, confidences: Iterable[object]) -> list[tuple[str, Any]]:
        words = self.wordlist
        given = [("doculect", words.doculects), ("concept", words.concepts), ("form", words.spellings)]
        return [*given, ("set", self.ids), ("alignment", self.alignments), ("confidence", confidences)]

    def score(self) -> BCubed:
        """B-cubed against the list's own cognate sets. Words without one are left out."""
        predicted = np.where(self.ids > 0, self.ids, -np.arange(len(self.ids)))  # an uncoded word is alone
        return b_cubed_against(self.wordlist.gold(), predicted, self.wordlist.concept_ids)

    def distances(self) -> tuple[list[str], np.ndarray]:
        """The doculects, and for each two the share of their common concepts in which they share no set."""
        return self.wordlist.doculect_names, doculect_distances(self)

    def tree(self, method: str = "nj") -> Tree:
        """By neighbour joining, rooted at the midpoint, or by `"upgma"`."""
        return build_tree(*self.distances(), method)

    @without_garbage_collection()
    def write(
        self,
        target: str | Path | TextIO,
        flavour: str = "typed",
        *,
        sources: str | Path | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write the input's table with the results as .tsv, .csv or .xlsx, or CLDF to a name that ends in /.

        `flavour="edictor"` gives the strict table of EDICTOR and LingPy. For CLDF, `sources` is a BibTeX
        file. `overwrite` allows replacing a file that torchcog did not write, or that was edited since.
        """
        check_target(target, self.wordlist, flavour, overwrite)
        if not isinstance(target, str | Path):
            if flavour == "edictor":
                target.writelines(edictor_lines(self))
            else:
                write_delimited(with_results(self), target)
            return
        path = Path(target).expanduser()
        if is_cldf_folder(target, self.wordlist):
            write_cldf(self.wordlist, self, path, Path(sources).expanduser() if sources else None, overwrite)
        elif flavour == "edictor":
            with text_output(path, overwrite=overwrite) as file:
                self.write(file, flavour)
        else:
            write_table(with_results(self), path, overwrite)


def read_cognates(words: WordList | str | Path, cognates: str | None = None, **options: Any) -> CognateSets:
    """The sets in the column `cognates`, or else in AUTOCOGID, or else the list's own."""
    wordlist = words if isinstance(words, WordList) else read_wordlist(words, **options)
    return CognateSets(**vars(read_coding(wordlist, cognates)))


def is_cldf_folder(target: str | Path, wordlist: WordList) -> bool:
    path = Path(target).expanduser()
    follows_input = wordlist.origin.cldf is not None and not path.suffix and not path.exists()
    return str(target).endswith(("/", "\\")) or real_path(path).is_dir() or follows_input


def check_target(target: str | Path | TextIO, wordlist: WordList, flavour: str, overwrite: bool) -> None:
    """Refuses what cannot be written, before any work is done."""
    check_choice("flavour", flavour, TABLE_FLAVOURS)
    check_flag("overwrite", overwrite)
    if not isinstance(target, str | Path):
        return
    path = Path(target).expanduser()
    if is_cldf_folder(target, wordlist):
        check_folder(path, wordlist.origin.files, overwrite)
        return
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise UserError(
            f"{path}: the result is a table; name a .tsv, .csv or .xlsx file or a folder/ for CLDF, "
            "from which `torchcog export` makes the other formats"
        )
    if flavour == "edictor" and path.suffix.lower() not in TAB_SEPARATED_SUFFIXES:
        raise UserError(f"{path}: EDICTOR reads tab-separated text; name a .tsv file")
    check_output(path, wordlist.origin.files, overwrite)
