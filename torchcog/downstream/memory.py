"""Work that the jobs of a sweep share."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from torchcog.tagging.data.corpus import Corpus

Function = TypeVar("Function", bound=Callable[..., Any])


def once_per_corpus(function: Function) -> Function:
    """Remembers each result for as long as the first argument, a corpus, exists."""
    results = WeakKeyDictionary[Corpus, dict[Hashable, Any]]()

    @wraps(function)
    def remembering(corpus: Corpus, *others: Hashable) -> Any:
        own = results.setdefault(corpus, {})
        if others not in own:
            own[others] = function(corpus, *others)
        return own[others]

    return cast(Function, remembering)
