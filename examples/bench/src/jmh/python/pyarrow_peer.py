"""The peer of the compression cases: pyarrow with all its threads, on input that it need not copy."""

from __future__ import annotations

import argparse
import json
import socket
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa


def decode(stream: pa.Buffer) -> int:
    """Reads of each batch what the class Probe does."""
    reader = pa.ipc.open_stream(stream)
    position = next(i for i, kind in enumerate(reader.schema.types) if kind in (pa.int64(), pa.float64()))
    return sum(batch.num_rows + int(batch.column(position)[-1].as_py() or 0) for batch in reader)


def encode(table: pa.Table, codec: str, sink: pa.NativeFile) -> int:
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table)
    return int(sink.tell())


def millis_per_pass(work: Callable[[], int], least_millis: int) -> float:
    start, passes, millis = time.perf_counter(), 0, 0.0
    while millis < least_millis:
        work()
        passes += 1
        millis = 1000 * (time.perf_counter() - start)
    return millis / passes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["compress", "decode", "encode"])
    parser.add_argument("codec")
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path, help="for the compressed stream, or else the timings")
    parser.add_argument("--port", type=int, help="where to wait for each iteration's turn")
    parser.add_argument("--iterations", type=int)
    parser.add_argument("--millis", type=int)
    args = parser.parse_args()

    stream = pa.OSFile(str(args.source)).read_buffer()
    table = pa.ipc.open_stream(stream).read_all()
    if args.job == "compress":
        with pa.OSFile(str(args.target), "wb") as sink:
            encode(table, args.codec, sink)
        return

    def work() -> int:
        return decode(stream) if args.job == "decode" else encode(table, args.codec, pa.MockOutputStream())

    millis_per_pass(work, 4 * args.millis)  # warms up
    millis: list[float] = []
    for _ in range(args.iterations):
        with socket.create_connection(("localhost", args.port)) as turn:
            turn.recv(1)
        millis.append(millis_per_pass(work, args.millis))
    args.target.write_text(json.dumps({"millis": millis, "answer": work()}))


if __name__ == "__main__":
    main()
