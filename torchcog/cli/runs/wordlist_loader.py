"""The word lists and training pairs that the jobs of a run name."""

from torchcog.cli.config.job import Job
from torchcog.cognates.clustering.settings import ClusterSettings
from torchcog.cognates.data.morpheme_list import morphemes_of
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.datasets import Data, as_wordlist, read_data
from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError
from torchcog.core.progress import log


class WordListLoader:
    """Reads each dataset once. It says what it read only when asked, so that an error stands alone."""

    def __init__(self) -> None:
        self._datasets: dict[tuple[str, Reading], Data] = {}
        self._n_announced = 0

    def read(self, key: str, job: Job) -> Data:
        """The files that the setting `data` or `eval` names, by their stems."""
        files: Data = {}
        reading = job.settings(Reading)
        for name in job.names(key):
            if (name, reading) not in self._datasets:
                self._datasets[name, reading] = read_data(name, reading)
            if clashes := files.keys() & self._datasets[name, reading].keys():
                raise UserError(f"{key}: two files are called {clashes.pop()}; score them in separate runs")
            files |= self._datasets[name, reading]
        return files

    def scored_lists(self, job: Job, needs_codes: bool) -> dict[str, WordList]:
        """The lists of `eval`, or else of `data`. Uncoded data is left out unless `needs_codes`."""
        files = self.read("data", job)
        if job.names("eval"):
            files = self.read("eval", job)
        elif not needs_codes:
            return {
                name: x for name, x in files.items() if isinstance(x, WordList) and x.cognates is not None
            }
        wordlists = {name: as_wordlist(file) for name, file in files.items()}
        for wordlist in wordlists.values():
            if not job.settings(ClusterSettings).partial:
                wordlist.gold()  # which refuses a list without cognate sets
            elif morphemes_of(wordlist)[0].codes is None:
                raise UserError(
                    f"{wordlist.source}: no partial cognates to score against; add a COGIDS column"
                )
        return wordlists

    def announce(self) -> None:
        """Log the datasets that were read since the last call."""
        for files in list(self._datasets.values())[self._n_announced :]:
            log.info("\n".join(map(repr, files.values())))
        self._n_announced = len(self._datasets)
