"""Vectors of floats for numba, whose own vectoriser is several times slower on these loops.

A vector is an LLVM vector, so it compiles to whatever registers the machine has. In a binary
operation, either operand may be a scalar. Nothing here checks bounds.
"""

import math
import platform
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import DTypeLike, NDArray

from semparse_models.kernel_cache import cached

#: Kernels allocate nothing, so reference counting is off: it would cost more than the arithmetic.
kernel = cached(njit, nogil=True, error_model="numpy", _nrt=False)
inlined = njit(forceinline=True, error_model="numpy", _nrt=False, no_cpython_wrapper=True)

#: The binary exponent of zero.
EMPTY = -1e6

_INT = ir.IntType(32)
_FLUSH_TO_ZERO = 0x8040


class _Vector(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


def aligned(shape: tuple[int, ...], dtype: DTypeLike, fill: float | None = None) -> NDArray[Any]:
    """An array that starts on a cache line."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    array = raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)
    if fill is not None:
        array.fill(fill)
    return array


def _spread(context: Any, builder: Any, value: Any, kind: Any, vector: _Vector) -> Any:
    if isinstance(kind, _Vector):
        return value
    blank = context.get_value_type(vector)(ir.Undefined)
    first = builder.insert_element(blank, context.cast(builder, value, kind, vector.dtype), _INT(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INT, vector.count)(None))


def _address(context: Any, builder: Any, signature: Any, args: Any, kind: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(kind).as_pointer())


@intrinsic
def at(_: Any, array: Any, index: Any) -> Any:
    """`array.flat[index]`, without numba's test for a negative index."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, array.dtype))

    return array.dtype(array, index), build


def _writer(adds: bool) -> Any:
    def typed(_: Any, array: Any, index: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
            address = _address(context, builder, signature, args, array.dtype)
            cast_value = context.cast(builder, args[2], value, array.dtype)
            builder.store(
                builder.fadd(builder.load(address), cast_value) if adds else cast_value, address
            )

        return types.void(array, index, value), build

    return intrinsic(typed)


#: `put(array, index, value)` is `array.flat[index] = value`, and `add_to` is the same with `+=`.
#: Like `at`, they do not test for a negative index.
put, add_to = _writer(adds=False), _writer(adds=True)


def accessors(count: int) -> tuple[Any, Any, Any]:
    """`load(array, index)`, `store(array, index, vector)` and `spread(array, number)`.

    They are for vectors of `count` lanes, of the array's type. The index is a flat one.
    """

    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = _address(context, builder, signature, args, signature.return_type)
            return builder.load(address, align=1)

        return _Vector(array.dtype, count)(array, index), build

    @intrinsic
    def store(_: Any, array: Any, index: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
            vector = _Vector(array.dtype, count)
            address = _address(context, builder, signature, args, vector)
            builder.store(_spread(context, builder, args[2], value, vector), address, align=1)

        return types.void(array, index, value), build

    @intrinsic
    def spread(_: Any, array: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _spread(context, builder, args[1], value, signature.return_type)

        return _Vector(array.dtype, count)(array, value), build

    return load, store, spread


def lanewise(emit: Callable[..., Any], *kinds: Any) -> Any:
    """The typing and code of an intrinsic that applies `emit` to its last two arguments."""
    vector = next(kind for kind in kinds if isinstance(kind, _Vector))

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        pairs = zip(args[-2:], kinds[-2:], strict=True)
        return emit(builder, *(_spread(context, builder, *pair, vector) for pair in pairs))

    return vector(*kinds), build


def emit_add(builder: Any, first: Any, second: Any) -> Any:
    return builder.fadd(first, second, flags=["contract"])


def emit_multiply(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second, flags=["contract"])


def emit_maximum(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def emit_minimum(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


def emit_call(builder: Any, name: str, result: Any, *args: Any, **flags: Any) -> Any:
    """Calls the LLVM function of this name for the last argument's type of vector."""
    vector = args[-1].type
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args, **flags)


def _operation(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, first, second: lanewise(emit, first, second))


add = _operation(emit_add)
subtract = _operation(lambda builder, first, second: builder.fsub(first, second))
multiply = _operation(emit_multiply)
maximum = _operation(emit_maximum)
minimum = _operation(emit_minimum)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        element = args[0].type.element
        name, flags = "vector.reduce.fadd", ["reassoc", "nsz"]
        return emit_call(builder, name, element, element(-0.0), args[0], fastmath=flags)

    return vector.dtype(vector), build


def shuffler(sources: Iterable[int]) -> Any:
    """A function from a vector to a new one, whose lanes are the `sources` lanes of the old."""
    chosen = list(sources)

    @intrinsic
    def shuffle(_: Any, vector: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.shuffle_vector(
                args[0], args[0], ir.VectorType(_INT, len(chosen))(chosen)
            )

        return _Vector(vector.dtype, len(chosen))(vector), build

    return shuffle


@intrinsic
def bits_above(_: Any, vector: Any, bound: Any) -> Any:
    """An integer with a bit set for each lane that is over the bound. It takes 64 lanes."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compare = (
            builder.icmp_signed if vector.dtype in types.integer_domain else builder.fcmp_ordered
        )
        flags = compare(">", args[0], _spread(context, builder, args[1], bound, vector))
        return builder.bitcast(flags, ir.IntType(64))

    return types.int64(vector, bound), build


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set. `bits &= bits - 1` then clears it."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return bits(bits), build


def _layout(kind: Any) -> tuple[Any, int, int]:
    """For a float or a vector: the integer type of its size, its mantissa's bits and its bias."""
    info = np.finfo(getattr(kind, "dtype", kind).name)
    integer = ir.IntType(info.bits)
    bits = ir.VectorType(integer, kind.count) if isinstance(kind, _Vector) else integer
    return bits, info.nmant, info.maxexp - 1


@intrinsic
def exponent_of(_: Any, value: Any) -> Any:
    """⌊log₂⌋ of a float or a vector that is not negative, or `EMPTY`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits, mantissa, bias = _layout(value)
        field = builder.lshr(builder.bitcast(args[0], bits), bits(mantissa))
        exponent = builder.sitofp(builder.sub(field, bits(bias)), args[0].type)
        is_zero = builder.icmp_unsigned("==", field, bits(0))
        return builder.select(is_zero, args[0].type(EMPTY), exponent)

    return value(value), build


@intrinsic
def power_of_two(_: Any, exponent: Any) -> Any:
    """2 to a whole `exponent`. Underflow gives zero, and overflow the largest finite power."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (bits, mantissa, bias), real = _layout(exponent), args[0].type
        clamped = emit_minimum(builder, emit_maximum(builder, args[0], real(-bias)), real(bias))
        field = builder.add(builder.fptosi(clamped, bits), bits(bias))
        return builder.bitcast(builder.shl(field, bits(mantissa)), real)

    return exponent(exponent), build


@intrinsic
def _control(_: Any, kept: Any, added: Any) -> Any:
    """Sets x86's floating-point control register to `old & kept | added`, and returns `old`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        slot = cgutils.alloca_once(builder, _INT)
        kind = ir.FunctionType(ir.VoidType(), [slot.type])
        read, write = (
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.sse.{name}")
            for name in ("stmxcsr", "ldmxcsr")
        )
        builder.call(read, [slot])
        old = builder.load(slot)
        builder.store(builder.or_(builder.and_(old, args[0]), args[1]), slot)
        builder.call(write, [slot])
        return old

    return types.int32(types.int32, types.int32), build


@kernel
def _set_control(kept: int, added: int) -> int:
    return int(_control(kept, added))


@contextmanager
def flushing_to_zero() -> Iterator[None]:
    """On x86, makes this thread treat subnormal floats as zero, as each costs a hundred cycles."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        yield
        return
    old = _set_control(-1, _FLUSH_TO_ZERO)
    try:
        yield
    finally:
        _set_control(0, old)
