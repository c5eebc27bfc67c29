"""What `torchcog.dp` offers documents each of its arguments, results and fields."""

import inspect

import pytest

from torchcog import dp

OFFERED = [getattr(dp, name) for name in dp.__all__] + [
    member
    for module in (dp.hmm, dp.pair_hmm)
    for name, member in vars(module).items()
    if getattr(member, "__module__", None) == module.__name__ and not name.startswith("_")
]


@pytest.mark.parametrize("function", list(filter(inspect.isfunction, OFFERED)))
def test_a_function_documents_its_arguments_and_result(function):
    for name in [*inspect.signature(function).parameters, "Returns"]:
        assert f" {name}:" in f" {inspect.getdoc(function)}".replace("\n", " ")


@pytest.mark.parametrize("record", list(dict.fromkeys(filter(inspect.isclass, OFFERED))))
def test_a_record_documents_its_fields(record):
    for name in record.__annotations__:
        assert f" {name}: " in record.__doc__
