"""A cache for what is computed from a corpus, so that the jobs of a sweep compute it only once."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from torchcog.tagging.data.corpus import Corpus

Function = TypeVar("Function", bound=Callable[..., Any])


def once_per_corpus(function: Function) -> Function:
    """Like `functools.cache`, but a result is kept only as long as the first argument, a corpus, exists."""
    caches = WeakKeyDictionary[Corpus, dict[Hashable, Any]]()

    @wraps(function)
    def cached(corpus: Corpus, *arguments: Hashable) -> Any:
        results = caches.setdefault(corpus, {})
        if arguments not in results:
            results[arguments] = function(corpus, *arguments)
        return results[arguments]

    return cast(Function, cached)
