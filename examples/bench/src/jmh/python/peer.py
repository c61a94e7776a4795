"""The peers in Python: pyarrow and Polars with all their threads, on input that they need not copy."""

from __future__ import annotations

import argparse
import json
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq


@dataclass
class Job:
    """One pass does `step` to each input. The answer is what `read` finds in the results, and is not timed."""

    inputs: list[Any]
    step: Callable[[Any], Any]
    read: Callable[[Any], int] = int

    def run(self) -> None:
        for each in self.inputs:
            self.step(each)

    def answer(self) -> int:
        return sum(self.read(self.step(each)) for each in self.inputs)


def decode(stream: pa.Buffer) -> int:
    """Reads of each batch what the class Probe does."""
    reader = pa.ipc.open_stream(stream)
    position = next(i for i, kind in enumerate(reader.schema.types) if kind in (pa.int64(), pa.float64()))
    return sum(batch.num_rows + int(batch.column(position)[-1].as_py() or 0) for batch in reader)


def encode(table: pa.Table, codec: str, sink: pa.NativeFile) -> int:
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table)
    return int(sink.tell())


def encoding(stream: pa.Buffer, codec: str) -> Job:
    return Job([pa.ipc.open_stream(stream).read_all()], lambda table: encode(table, codec, pa.MockOutputStream()))


def sorting(stream: pa.Buffer, *keys: tuple[str, str]) -> Job:
    return Job(
        list(pa.ipc.open_stream(stream)),
        lambda batch: batch.sort_by(list(keys)),
        lambda batch: len(batch) + batch["id"][len(batch) // 2].as_py(),
    )


def partitioning(stream: pa.Buffer) -> Job:
    import polars

    return Job(
        [polars.from_arrow(batch) for batch in pa.ipc.open_stream(stream)],
        lambda frame: frame.partition_by("venue", maintain_order=False),
        lambda parts: sum(len(part) + part["id"][len(part) // 2] for part in parts),
    )


def column(stream: pa.Buffer, name: str) -> list[pa.Array]:
    return [batch[name] for batch in pa.ipc.open_stream(stream)]


def last_text(texts: pa.Array) -> int:
    return len(texts) + sum(texts[-1].as_py().encode())


def large_trades(batch: pa.RecordBatch) -> pa.RecordBatch:
    large = pc.greater(pc.multiply(batch["qty"], batch["price"]), 500_000)
    return batch.filter(pc.and_(large, pc.greater_equal(batch["qty"], 100)))


def grouping(stream: pa.Buffer) -> Job:
    return Job(
        [pa.ipc.open_stream(stream).read_all()],
        lambda table: table.group_by("sym").aggregate([("qty", "sum"), ("price", "mean"), ("price", "max")]),
        lambda groups: len(groups) + pc.sum(groups["qty_sum"]).as_py(),
    )


def reading(read: Callable[[pa.NativeFile], pa.Table]) -> Callable[[pa.Buffer], Job]:
    return lambda file: Job([file], lambda each: read(pa.BufferReader(each)), lambda table: len(table))


def write_parquet(table: pa.Table, sink: pa.NativeFile) -> int:
    pq.write_table(table, sink, compression="zstd", row_group_size=262_144)
    return int(sink.tell())


def convert(table: pa.Table, target: Path) -> None:
    """Writes a workload in the form that its name says."""
    with pa.OSFile(str(target), "wb") as sink:
        if target.suffix == ".csv":
            pyarrow.csv.write_csv(table, sink)
        elif target.suffix == ".ndjson":
            sink.write("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in table.to_pylist()).encode())
        elif target.suffix == ".parquet":
            write_parquet(table, sink)
        else:
            encode(table, target.stem.rpartition("-")[2], sink)


JOBS: dict[str, Callable[[pa.Buffer], Job]] = {
    "decode": lambda stream: Job([stream], decode),
    "encode-lz4": lambda stream: encoding(stream, "lz4"),
    "encode-zstd": lambda stream: encoding(stream, "zstd"),
    "sortNumber": lambda stream: sorting(stream, ("price", "ascending")),
    "sortText": lambda stream: sorting(stream, ("sym", "ascending"), ("qty", "descending")),
    "partition": partitioning,
    "where": lambda stream: Job(
        list(pa.ipc.open_stream(stream)), large_trades, lambda batch: len(batch) + batch["id"][len(batch) // 2].as_py()
    ),
    "group": grouping,
    "readCsv": reading(pyarrow.csv.read_csv),
    "readJson": reading(pyarrow.json.read_json),
    "readParquet": reading(pq.read_table),
    "writeParquet": lambda stream: Job(
        [pa.ipc.open_stream(stream).read_all()], lambda table: write_parquet(table, pa.MockOutputStream())
    ),
    "toDictionary": lambda stream: Job(column(stream, "sym"), lambda texts: texts.dictionary_encode(), last_text),
    "viewsToText": lambda stream: Job(
        [texts.cast(pa.string_view()) for texts in column(stream, "message")],
        lambda views: views.cast(pa.string()),
        last_text,
    ),
    "toDouble": lambda stream: Job(
        column(stream, "qty"),
        lambda numbers: numbers.cast(pa.float64(), safe=False),
        lambda numbers: len(numbers) + int(numbers[-1].as_py()),
    ),
}


def millis_per_pass(work: Callable[[], None], least_millis: int) -> float:
    start, passes, millis = time.perf_counter(), 0, 0.0
    while millis < least_millis:
        work()
        passes += 1
        millis = 1000 * (time.perf_counter() - start)
    return millis / passes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verb", choices=["convert", "measure"])
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path, help="for the converted workload, or else the timings")
    parser.add_argument("name", nargs="?", help="the job to measure")
    parser.add_argument("--port", type=int, help="where to wait for each iteration's turn")
    parser.add_argument("--iterations", type=int)
    parser.add_argument("--millis", type=int)
    args = parser.parse_args()

    stream = pa.OSFile(str(args.source)).read_buffer()
    if args.verb == "convert":
        convert(pa.ipc.open_stream(stream).read_all(), args.target)
        return

    job = JOBS[args.name](stream)
    millis_per_pass(job.run, 4 * args.millis)  # warms up
    millis: list[float] = []
    for _ in range(args.iterations):
        with socket.create_connection(("localhost", args.port)) as turn:
            turn.recv(1)
        millis.append(millis_per_pass(job.run, args.millis))
    args.target.write_text(json.dumps({"millis": millis, "answer": job.answer()}))


if __name__ == "__main__":
    main()
