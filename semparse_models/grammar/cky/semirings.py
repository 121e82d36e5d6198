"""What plus and times mean in a chart. A kernel is compiled once for each class of semiring."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from semparse_models import lanes


class Maxima(NamedTuple):
    """The best derivation's log weight."""

    zero: float = -np.inf
    is_scaled: bool = False


class Sums(NamedTuple):
    """The summed weight of all derivations. Each span's values share a power of two."""

    zero: float = 0.0
    is_scaled: bool = True


class LogSums(NamedTuple):
    """The log of the summed weight. It cannot underflow, but is 100 times slower than `Sums`."""

    zero: float = -np.inf
    is_scaled: bool = False


Semiring = Maxima | Sums | LogSums


def lifted(ring: Semiring, weights: NDArray[Any]) -> NDArray[Any]:
    """Converts plain weights to the semiring's values."""
    with np.errstate(divide="ignore"):
        return weights if ring.is_scaled else np.log(weights)


def _emit_log_add(builder: Any, first: Any, second: Any) -> Any:
    kind, larger = first.type, lanes.emit_maximum(builder, first, second)
    gap = builder.fsub(lanes.emit_minimum(builder, first, second), larger)
    # The gap between two minus infinities is NaN, which this maximum drops.
    ratio = lanes.emit_call(builder, "exp", kind, lanes.emit_maximum(builder, gap, kind(-100)))
    return builder.fadd(larger, lanes.emit_call(builder, "log", kind, builder.fadd(ratio, kind(1))))


def _emit_log_product(builder: Any, first: Any, second: Any) -> Any:
    return lanes.emit_call(builder, "exp", first.type, builder.fadd(first, second))


def _operation(**emitters: Any) -> Any:
    def typed(_: Any, ring: Any, first: Any, second: Any) -> Any:
        return lanes.lanewise(emitters[ring.instance_class.__name__], ring, first, second)

    return intrinsic(typed)


plus = _operation(Maxima=lanes.emit_maximum, Sums=lanes.emit_add, LogSums=_emit_log_add)
times = _operation(Maxima=lanes.emit_add, Sums=lanes.emit_multiply, LogSums=lanes.emit_add)
#: `times`, with the result as a plain number.
plain_times = _operation(Sums=lanes.emit_multiply, LogSums=_emit_log_product)
