"""Gives what the class Matrix wrote to four other libraries: check.py FOLDER READ_MJS

Each must read the values that were put in, but for its gaps in gaps.toml. Values are compared in a
plain form: numbers and truth values as text, decimals unscaled, times in milliseconds, bytes as a
list, maps and structs as lists of pairs, and intervals as months, days and nanoseconds.
"""

from __future__ import annotations

import datetime as dt
import json
import re
import subprocess
import sys
import tomllib
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)

# A column's values, or the text of the error that the reader gave.
Outcome = list[Any] | str


@dataclass(frozen=True)
class Gap:
    reader: str
    files: str
    says: str
    reason: str


def plain(value: Any) -> Any:
    match value:
        case None | str():
            return value
        case int():
            return str(int(value))
        case float():
            return repr(value).removesuffix(".0")
        case Decimal():
            return f"{value:f}".replace(".", "")
        case dt.datetime():
            return plain((value if value.tzinfo else value.replace(tzinfo=dt.UTC)) - EPOCH)
        case dt.date():
            return plain(dt.datetime.combine(value, dt.time()))
        case dt.time():
            return plain(dt.datetime.combine(EPOCH, value))
        case dt.timedelta():
            return plain(value / dt.timedelta(milliseconds=1))
        case uuid.UUID():
            return plain(value.bytes)
        case {"key": key, "value": mapped}:
            return plain([key, mapped])
        case dict():
            return plain(value.items())
    return [plain(element) for element in value]


def is_file_format(path: Path) -> bool:
    return path.read_bytes().startswith(b"ARROW1")


def with_pyarrow(path: Path) -> Any:
    table = (pa.ipc.open_file if is_file_format(path) else pa.ipc.open_stream)(path).read_all()
    table.validate(full=True)
    return table.column(0).to_pylist()


def with_polars(path: Path) -> Any:
    return (pl.read_ipc if is_file_format(path) else pl.read_ipc_stream)(path).to_series().to_list()


def in_python(read: Callable[[Path], Any], files: list[Path]) -> Iterator[Outcome]:
    for path in files:
        try:
            yield plain(read(path))
        except (Exception, pl.exceptions.PanicException) as error:
            yield f"{type(error).__name__}: {error}"


def in_node(script: str, reader: str, files: list[Path]) -> list[Outcome]:
    done = subprocess.run(["node", script, reader, *files], stdout=subprocess.PIPE, check=True, timeout=120)
    return list(json.loads(done.stdout))


def fault_in(outcome: Outcome, path: Path) -> str | None:
    if isinstance(outcome, str):
        return " ".join(outcome.split())
    wanted = json.loads(path.with_name(path.name.split(".")[0] + ".json").read_bytes())
    for row, (found, value) in enumerate(zip(outcome, wanted)):
        if found != value:
            return f"other values: row {row} is {found}, not {value}"
    return None if len(outcome) == len(wanted) else f"other values: {len(outcome)} rows, not {len(wanted)}"


def surprises(faults: dict[str, str | None], gaps: list[Gap]) -> Iterator[str]:
    for gap in gaps:
        if not any(re.fullmatch(gap.files, name) for name in faults):
            yield f"no file is named {gap.files}"
    for name, fault in faults.items():
        known = [gap for gap in gaps if re.fullmatch(gap.files, name)]
        if fault and not any(re.search(gap.says, fault) for gap in known):
            yield f"{name}: {fault[:200]}"
        elif known and not fault:
            yield f"{name}: now read, though gaps.toml says: {known[0].reason}"


def main(folder: str, script: str) -> int:
    files = sorted(Path(folder).glob("*.ipc"))
    gaps = [Gap(**entry) for entry in tomllib.loads(Path(__file__).with_name("gaps.toml").read_text())["gap"]]
    outcomes = {
        "pyarrow": list(in_python(with_pyarrow, files)),
        "Polars": list(in_python(with_polars, files)),
        "arrow-js": in_node(script, "arrow-js", files),
        "flechette": in_node(script, "flechette", files),
    }
    passed = bool(files)
    for reader, found in outcomes.items():
        faults = {path.stem: fault_in(outcome, path) for path, outcome in zip(files, found, strict=True)}
        print(f"{reader} reads {list(faults.values()).count(None)} of {len(files)} files")
        for surprise in surprises(faults, [gap for gap in gaps if gap.reader == reader]):
            print(f"FAIL {reader}, {surprise}")
            passed = False
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
