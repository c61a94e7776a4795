"""Checks our casts against pyarrow's, one value at a time. The arguments run the class Casts.

Where we give a value, it must be the one that went in, and pyarrow's if pyarrow gives any.
Where we refuse, pyarrow must refuse too, or change the value.
"""

from __future__ import annotations

import io
import subprocess
import sys
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

import pyarrow as pa

REFUSALS = (pa.ArrowException, OverflowError, TypeError, ValueError)
INTEGERS = [pa.type_for_alias(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]
DECIMALS = [pa.decimal32(9, 2), pa.decimal64(18, 0), pa.decimal128(38, 10), pa.decimal256(76, 30)]
EDGES = [edge + step for bits in (7, 8, 15, 24, 31, 32, 53, 63) for edge in (2**bits, -(2**bits)) for step in (-1, 0, 1)]
UNITS = ("s", "ms", "us", "ns")
ITEM = pa.field("item", pa.int64())


class Family(NamedTuple):
    """Types that hold the same kind of thing, and values of that kind."""

    types: list[pa.DataType]
    values: list[Any]


FAMILIES = [
    Family([*INTEGERS, pa.float16(), pa.float32(), pa.float64(), *DECIMALS], [0, 2**64 - 1, *EDGES, 0.5, -1.25, 1e30, Decimal("12.50")]),
    Family(
        [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())],
        ["", "é", "longer than twelve bytes"],
    ),
    Family([pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(2)], [b"", b"\0\xff", b"longer than twelve bytes"]),
    Family(
        [pa.date32(), pa.date64(), *(pa.timestamp(unit) for unit in UNITS)],
        [datetime(1500, 2, 28), datetime(1969, 12, 31, 23, 59, 59, 999_000), datetime(2026, 1, 1), datetime(2300, 1, 1, 0, 0, 0, 1)],
    ),
    Family([pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns")], [time(0), time(23, 59, 59, 999_999), time(1, 2, 3, 4_000)]),
    Family([pa.duration(unit) for unit in UNITS], [timedelta(days=-200_000), timedelta(seconds=1), timedelta(microseconds=-1)]),
    Family([pa.list_(ITEM), pa.large_list(pa.int8()), pa.list_(pa.float64(), 2)], [[], [1, None], [300, 2], [1, 2, 3]]),
]
TEXTS = {
    "2026-01-05": [pa.date32(), pa.date64(), pa.timestamp("s")],
    "2026-01-05T09:00:00.5": [pa.timestamp("s"), pa.timestamp("ms")],
    "2026-01-05T09:00:00+01:00": [pa.timestamp("us", "UTC")],
    "2026-02-30": [pa.date32()],
}


def cases() -> Iterator[tuple[pa.Array, pa.DataType]]:
    for family in FAMILIES:
        for source, value in product(family.types, [None, *family.values]):
            try:
                array = pa.array([value], source)
            except REFUSALS:
                continue
            if source != pa.float16() or abs(array[0].as_py() or 0) != float("inf"):
                yield from ((array, target) for target in family.types)
    for text, targets in TEXTS.items():
        yield from ((pa.array([text]), target) for target in targets)


def meaning(array: pa.Array) -> Any:
    """A value that equals another exactly if the two mean the same."""
    value = array[0].as_py()
    if pa.types.is_date(array.type) and value is not None:
        return datetime.combine(value, time(0))
    return value


def same_digits(given: pa.Array, ours: pa.Array) -> bool:
    """A float may become a narrower one that prints the same."""
    floats = pa.types.is_floating(given.type) and pa.types.is_floating(ours.type)
    return floats and float(str(ours.to_numpy()[0])) == given[0].as_py()


def fault(array: pa.Array, target: pa.DataType, answer: pa.Table) -> str | None:
    parsed = pa.types.is_string(array.type) and pa.types.is_temporal(target)
    try:
        theirs: pa.Array | None = array.cast(target)
    except REFUSALS:
        theirs = None
    keeps = theirs is not None and (parsed or meaning(theirs) == meaning(array))
    if "error" in answer.column_names:
        return f"we refuse: {answer['error'][0]}" if keeps else None
    ours = answer["value"].chunk(0)
    if ours.type != target or not (keeps if parsed else meaning(ours) == meaning(array) or same_digits(array, ours)):
        return f"we give {ours[0]} as {ours.type}"
    return f"we give {ours[0]}, and pyarrow {theirs}" if keeps and meaning(ours) != meaning(theirs) else None


def main() -> None:
    all_cases = list(cases())
    request = io.BytesIO()
    for number, (array, target) in enumerate(all_cases):
        table = pa.table({"from": array, "to": pa.nulls(1, target)}, metadata={"case": str(number)})
        with pa.ipc.new_stream(request, table.schema) as writer:
            writer.write_table(table)
    answers = io.BytesIO(subprocess.run(sys.argv[1:], input=request.getvalue(), stdout=subprocess.PIPE, check=True).stdout)
    faults = [
        f"{array[0]} from {array.type} to {target}: {found}"
        for array, target in all_cases
        if (found := fault(array, target, pa.ipc.open_stream(answers).read_all()))
    ]
    print(*faults, f"{len(all_cases)} casts, {len(faults)} faults", sep="\n")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
