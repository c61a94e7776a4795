"""Usage: check.py WORK PARQUET_TESTING JAVA...

Others read the Parquet that we write, and we read theirs. Then the same for CSV and JSON lines.
"""

import itertools
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

WORK, TESTING, JAVA = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
failures: list[str] = []

LAYOUTS = {
    "plain": dict(use_dictionary=False, compression="none"),
    "snappy": dict(compression="snappy", row_group_size=7),
    "gzip-v2": dict(compression="gzip", data_page_version="2.0", data_page_size=50, write_batch_size=3),
    "lz4": dict(compression="lz4", dictionary_pagesize_limit=40, write_batch_size=5, write_page_checksum=True),
    "old-lists": dict(compression="zstd", use_compliant_nested_type=False, store_schema=False),
}


def comparable(value: pa.Scalar, duration_units: bool) -> object:
    """A value, whatever its layout or unit, with NaN equal to itself and times beyond Python's range."""
    kind = value.type
    if not value.is_valid:
        return None
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind) or isinstance(kind, pa.BaseExtensionType):
        return comparable(value.value, duration_units)
    if pa.types.is_struct(kind):
        return [comparable(value[i], duration_units) for i in range(kind.num_fields)]
    if pa.types.is_nested(kind):
        return [comparable(each, duration_units) for each in value.values]
    if pa.types.is_date(kind):
        return value.value * (86_400_000 if kind == pa.date32() else 1) * 10**6
    if pa.types.is_duration(kind) and not duration_units:
        return value.value
    if pa.types.is_temporal(kind):
        return value.value * {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}[kind.unit]
    return repr(float(value.as_py())) if pa.types.is_floating(kind) else value.as_py()


def values(table: pa.Table, duration_units: bool) -> list[object]:
    return [(name, [comparable(each, duration_units) for each in column]) for name, column in zip(table.column_names, table.columns)]


def expect(name: str, actual: Callable[[], pa.Table], expected: pa.Table, types: bool = False) -> None:
    try:
        table = actual()
        # Parquet has no durations. pyarrow gives their bare counts where it cannot apply the stored schema.
        units = count(table, pa.types.is_duration) == count(expected, pa.types.is_duration)
        if values(table, units) != values(expected, units):
            failures.append(f"{name}: other values for {expected.schema.types}")
        elif types and table.schema.types != expected.schema.types:
            failures.append(f"{name}: {table.schema.types} for {expected.schema.types}")
    except (Exception, pl.exceptions.PanicException) as error:
        failures.append(f"{name}: {str(error)[:200]} for {expected.schema.types}")


def stream(path: Path) -> pa.Table:
    return pa.ipc.open_stream(path).read_all()


def count(table: pa.Table, test: Callable[[pa.DataType], bool]) -> int:
    """How many of the types pass a test, at any depth."""
    def within(kind: pa.DataType) -> int:
        inner = [kind.value_type] if pa.types.is_dictionary(kind) else [kind.field(i).type for i in range(kind.num_fields)]
        return test(kind) + sum(within(each) for each in inner)

    return sum(within(kind) for kind in table.schema.types)


def read_by_pyarrow(path: Path) -> pa.Table:
    """Row group by row group, since it cannot join nested dictionaries."""
    file = pq.ParquetFile(path)
    return pa.concat_tables([file.read_row_group(i) for i in range(file.num_row_groups)] or [file.read()])


def pyarrow_reads(table: pa.Table) -> bool:
    """It fails on a null in place of a list of fixed size, also in its own files."""
    return not count(table, pa.types.is_fixed_size_list)


def polars_reads(table: pa.Table) -> bool:
    """It lacks these types."""
    return not count(table, lambda kind: pa.types.is_decimal256(kind) or pa.types.is_run_end_encoded(kind)
                   or pa.types.is_list_view(kind) or pa.types.is_large_list_view(kind))


def theirs() -> dict[Path, tuple[pa.Table, bool]]:
    """Writes files with the other libraries, and gives what each must read as, and whether the types must match."""
    folder = WORK / "theirs"
    folder.mkdir()
    files: dict[Path, tuple[pa.Table, bool]] = {}
    for source in sorted(TESTING.glob("*.parquet")):
        path = Path(shutil.copy(source, folder))
        # In nanoseconds, pyarrow wraps this file's far dates around. Its last is beyond pyarrow in any unit.
        spark = source.name == "int96_from_spark.parquet"
        table = pq.read_table(path, coerce_int96_timestamp_unit="us" if spark else None)
        if spark:
            counts = table.column(0).cast(pa.int64()).to_pylist()[:-1] + [9089380393200000000]
            table = pa.table([pa.array(counts, pa.timestamp("us"))], table.column_names)
        files[path] = table, True
    for source, (name, options) in zip(sorted((WORK / "ours").glob("*.arrows")), itertools.cycle(LAYOUTS.items())):
        if count(stream(source), lambda kind: pa.types.is_fixed_size_list(kind) and kind.list_size == 0):
            continue  # pyarrow writes an element into each
        for writer, write in {name: lambda table, to: pq.write_table(table, to, **options),
                              "polars": lambda table, to: pl.from_arrow(table).write_parquet(to, row_group_size=9)}.items():
            path = folder / f"{source.stem}-{writer}.parquet"
            try:
                write(stream(source), path)
                files[path] = read_by_pyarrow(path), False
            except (Exception, pl.exceptions.PanicException):  # a type that this writer, or pyarrow as the judge, lacks
                path.unlink(missing_ok=True)
    flat = pa.table({"n": [2**53 + 1, None, -7] * 400, "x": [0.1, 1e300, None] * 400, "s": ['a,"b"\n', "é", "007"] * 400,
                     "b": [True, None, False] * 400, "d": pa.array([0, -1, 19_783] * 400, pa.date32())})
    for encoding, column in [("DELTA_BINARY_PACKED", "n"), ("BYTE_STREAM_SPLIT", "n"), ("BYTE_STREAM_SPLIT", "x"),
                             ("DELTA_BYTE_ARRAY", "s"), ("DELTA_LENGTH_BYTE_ARRAY", "s"), ("RLE", "b")]:
        path = folder / f"{encoding}-{column}.parquet"
        pq.write_table(flat, path, use_dictionary=False, column_encoding={column: encoding})
        files[path] = flat, True
    pyarrow.csv.write_csv(flat, folder / "pyarrow.csv")
    pl.from_arrow(flat).write_csv(folder / "polars.csv")
    pl.from_arrow(flat).write_ndjson(folder / "polars.ndjson")
    (folder / "python.ndjson").write_text(json.dumps(flat.to_pylist(), default=str, indent=2))
    files.update({folder / name: (flat, True) for name in ["pyarrow.csv", "polars.csv", "polars.ndjson", "python.ndjson"]})
    return files


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    subprocess.run([*JAVA, "write", WORK / "ours"], check=True)
    counts = {"pyarrow": 0, "Polars": 0}
    for source in sorted((WORK / "ours").glob("*.arrows")):
        table, path = stream(source), source.with_suffix(".parquet")
        if pyarrow_reads(table):
            counts["pyarrow"] += 1
            expect(f"pyarrow, {path.name}", lambda: read_by_pyarrow(path), table)
        if polars_reads(table):
            counts["Polars"] += 1
            expect(f"Polars, {path.name}", lambda: pl.read_parquet(path).to_arrow(), table)
    files = theirs()
    subprocess.run([*JAVA, "read", WORK / "theirs"], check=True)
    for path, (table, types) in files.items():
        expect(f"we, {path.name}", lambda: stream(Path(f"{path}.arrows")), table, types)
    flat = files[WORK / "theirs" / "polars.csv"][0]
    lines = pyarrow.csv.ParseOptions(newlines_in_values=True)
    ours = WORK / "theirs" / "polars.csv"
    expect("pyarrow, our CSV", lambda: pyarrow.csv.read_csv(f"{ours}.csv", parse_options=lines), flat, True)
    expect("Polars, our CSV", lambda: pl.read_csv(f"{ours}.csv", try_parse_dates=True).to_arrow(), flat)
    expect("pyarrow, our JSON", lambda: pyarrow.json.read_json(f"{ours}.ndjson"), flat)
    print(f"Read by others: {counts}. Read by us: {len(files)}.")
    sys.exit("\n".join(failures) or None)


main()
