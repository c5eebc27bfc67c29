"""SIMD vectors of float32 as Numba values, with +, * and /. Each float of a vector is a lane.

LLVM maps a vector to whatever SIMD registers the processor has and keeps it there from one cell to the next,
which an automatically vectorised loop over arrays cannot do. Offsets count floats from the start of a
contiguous array of any shape, and are not checked.

An `@intrinsic` is called in compiled code without its first argument. Its body gets the arguments' types, and
returns the signature and a function, `emit`, that writes the LLVM instructions.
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
_INDEX = ir.IntType(32)
_FLOAT = ir.FloatType()


class LanesType(types.Type):
    """The type of a vector. It is held in parts whose width is a power of two, as LLVM splits any other."""

    def __init__(self, width: int) -> None:
        super().__init__(f"lanes{width}")
        self.part = ir.VectorType(_FLOAT, width & -width)
        self.parts = ir.ArrayType(self.part, width // self.part.count)


register_model(LanesType)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, lanes.parts))


def _part_by_part(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Make an `emit` that calls `operation(builder, *parts)` for each part of its vectors in turn."""

    def emit(context: Any, builder: Any, signature: Any, vectors: Any) -> Any:
        parts = (cgutils.unpack_tuple(builder, vector) for vector in vectors)
        return cgutils.pack_array(builder, list(map(partial(operation, builder), *parts)))

    return emit


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return the pointer to `array[offset]`, for a call whose arguments begin with those two."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


def _part_addresses(lanes: LanesType, builder: Any, address: Any) -> list[Any]:
    """Return a pointer to each part of the vector that starts at `address`."""
    first = builder.bitcast(address, lanes.part.as_pointer())
    return [builder.gep(first, [_INDEX(i)], source_etype=lanes.part) for i in range(lanes.parts.count)]


def _call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call the LLVM intrinsic of this name, whose type of result is `result`."""
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), arguments)


def _shuffle(builder: Any, part: Any, indices: list[int]) -> Any:
    """Return the floats of a part at these indices, as a new LLVM vector."""
    return builder.shuffle_vector(part, part, ir.VectorType(_INDEX, len(indices))(indices))


def _constructors(lanes: LanesType) -> tuple[Any, Any]:
    """Make `load(array, offset)` and `broadcast(value)`, which return vectors of this type."""

    @intrinsic
    def load(_: Any, array: Any, offset: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            addresses = _part_addresses(lanes, builder, _address(context, builder, signature, arguments))
            parts = [builder.load(address, align=4, typ=lanes.part) for address in addresses]
            return cgutils.pack_array(builder, parts)

        return lanes(array, types.intp), emit

    @intrinsic
    def broadcast(_: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first = builder.insert_element(lanes.part(None), arguments[0], _INDEX(0))
            part = _shuffle(builder, first, [0] * lanes.part.count)
            return cgutils.pack_array(builder, [part] * lanes.parts.count)

        return lanes(types.float32), emit

    return load, broadcast


load, broadcast = _constructors(LanesType(LANES))
load_wide, broadcast_wide = _constructors(LanesType(WIDE))


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write a vector to a float32 array, from `offset` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        addresses = _part_addresses(lanes, builder, _address(context, builder, signature, arguments))
        for part, address in zip(cgutils.unpack_tuple(builder, arguments[2]), addresses, strict=True):
            builder.store(part, address, align=4)

    return types.void(array, types.intp, lanes), emit


def _define_operator(symbol: Any, instruction: Callable[..., Any]) -> None:
    """Let a Python operator on two vectors of one width compile to this LLVM instruction."""
    type_callable(symbol)(lambda _: lambda x, y: x if isinstance(x, LanesType) and x == y else None)
    lower_builtin(symbol, LanesType, LanesType)(_part_by_part(instruction))


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.iadd, ir.IRBuilder.fadd)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)


@intrinsic
def multiply_add(_: Any, x: Any, y: Any, z: Any) -> Any:
    """x * y + z, in one instruction where the processor has it."""

    def fuse(builder: Any, *parts: Any) -> Any:
        return _call_llvm(builder, f"llvm.fmuladd.v{x.part.count}f32", x.part, *parts)

    return x(x, x, x), _part_by_part(fuse)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """Add up the lanes of a vector."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = reduce(builder.fadd, cgutils.unpack_tuple(builder, arguments[0]))
        while sums.type.count > 1:
            half = sums.type.count // 2
            sums = builder.fadd(*(_shuffle(builder, sums, list(range(i, i + half))) for i in (0, half)))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(lanes), emit


@intrinsic
def where_equal(_: Any, x: Any, y: Any, value: Any) -> Any:
    """`value` in the lanes where x equals y, and 0 in the others."""

    def select(builder: Any, a: Any, b: Any, if_equal: Any) -> Any:
        return builder.select(builder.fcmp_ordered("==", a, b), if_equal, x.part(None))

    return x(x, x, x), _part_by_part(select)


@intrinsic
def maximum(_: Any, x: Any, y: Any) -> Any:
    """The greater of x and y in each lane."""
    return x(x, x), _part_by_part(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start fetching the cache line of an element that is about to be written."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        for_writing, keep, is_data = _INDEX(1), _INDEX(3), _INDEX(1)
        _call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_writing, keep, is_data)

    return types.void(array, types.intp), emit
