"""Vectors of floats as Numba values, with +, * and /.

LLVM maps one to whatever SIMD registers the processor has and keeps it there from one cell to the next, which
an automatically vectorised loop over arrays cannot do. Offsets count floats, and are not checked.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
WIDE = 24  # holds the 17 parts of speech
_INDEX, _FLOAT = ir.IntType(32), ir.FloatType()


class LanesType(types.Type):
    """Held in parts whose width is a power of two, since LLVM takes any other vector apart."""

    def __init__(self, width: int) -> None:
        super().__init__(f"lanes{width}")
        self.part = ir.VectorType(_FLOAT, width & -width)
        self.parts = ir.ArrayType(self.part, width // self.part.count)


register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.parts))


def _each(builder: Any, operation: Callable[..., Any], values: Any) -> Any:
    parts = (cgutils.unpack_tuple(builder, value) for value in values)
    return cgutils.pack_array(builder, list(map(operation, *parts)))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


def _addresses(lanes: LanesType, builder: Any, address: Any) -> list[Any]:
    first = builder.bitcast(address, lanes.part.as_pointer())
    return [builder.gep(first, [_INDEX(i)], source_etype=lanes.part) for i in range(lanes.parts.count)]


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _pick(builder: Any, part: Any, indices: list[int]) -> Any:
    return builder.shuffle_vector(part, part, ir.VectorType(_INDEX, len(indices))(indices))


def _makers(lanes: LanesType) -> tuple[Any, Any]:
    @intrinsic
    def load(_: Any, array: Any, offset: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            addresses = _addresses(lanes, builder, _address(context, builder, signature, arguments))
            return cgutils.pack_array(builder, [builder.load(x, align=4, typ=lanes.part) for x in addresses])

        return lanes(array, types.intp), emit

    @intrinsic
    def broadcast(_: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first = builder.insert_element(lanes.part(None), arguments[0], _INDEX(0))
            return cgutils.pack_array(
                builder, [_pick(builder, first, [0] * lanes.part.count)] * lanes.parts.count
            )

        return lanes(types.float32), emit

    return load, broadcast


load, broadcast = _makers(LanesType(LANES))
load_wide, broadcast_wide = _makers(LanesType(WIDE))


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        addresses = _addresses(lanes, builder, _address(context, builder, signature, arguments))
        for part, address in zip(cgutils.unpack_tuple(builder, arguments[2]), addresses, strict=True):
            builder.store(part, address, align=4)

    return types.void(array, types.intp, lanes), emit


@intrinsic
def element(_: Any, array: Any, offset: Any) -> Any:
    """One float, without the test for a negative index."""
    return types.float32(array, types.intp), lambda *call: call[1].load(_address(*call), typ=_FLOAT)


def _define(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda x, y: x if isinstance(x, LanesType) and x == y else None)
    emit = lower_builtin(symbol, LanesType, LanesType)
    emit(lambda _, builder, __, pair: _each(builder, getattr(builder, instruction), pair))


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@intrinsic
def multiply_add(_: Any, x: Any, y: Any, z: Any) -> Any:
    """x * y + z, in one instruction where the processor has it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _each(builder, partial(_call, builder, f"llvm.fmuladd.v{x.part.count}f32", x.part), arguments)

    return x(x, x, x), emit


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = reduce(builder.fadd, cgutils.unpack_tuple(builder, arguments[0]))
        while half := sums.type.count // 2:
            sums = builder.fadd(*(_pick(builder, sums, list(range(i, i + half))) for i in (0, half)))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(lanes), emit


@intrinsic
def where_equal(_: Any, x: Any, y: Any, value: Any) -> Any:
    """`value` in the lanes where x equals y, and 0 in the others."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _each(
            builder,
            lambda a, b, c: builder.select(builder.fcmp_ordered("==", a, b), c, x.part(None)),
            arguments,
        )

    return x(x, x, x), emit


@intrinsic
def maximum(_: Any, x: Any, y: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        return _each(builder, lambda a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b), pair)

    return x(x, x), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start fetching the cache line of an element that is about to be written."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        for_writing, keep, is_data = _INDEX(1), _INDEX(3), _INDEX(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_writing, keep, is_data)

    return types.void(array, types.intp), emit
