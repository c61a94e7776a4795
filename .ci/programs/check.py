"""Runs the example programs as their users would. The argument is their class path."""

from __future__ import annotations

import datetime as dt
import io
import itertools
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import flight

JAVA = ["java", "-XX:TieredStopAtLevel=1"]
CLI = [*JAVA, "-jar", "examples/target/arrowflux.jar"]


def program(name: str) -> list[str]:
    return [*JAVA, "-cp", sys.argv[1], f"io.arrowflux.examples.{name}"]


def start(running: ExitStack, *command: object) -> subprocess.Popen[bytes]:
    process = running.enter_context(subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL))
    running.callback(process.kill)
    return process


def two_free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def wait_until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def upload(port: int, frame: pd.DataFrame) -> int:
    table, body = pa.Table.from_pandas(frame), io.BytesIO()
    with pa.ipc.new_stream(body, table.schema) as writer:
        writer.write_table(table, max_chunksize=1000)
    try:
        return int(urllib.request.urlopen(f"http://127.0.0.1:{port}/", body.getvalue()).status)
    except urllib.error.HTTPError as refusal:
        print(refusal.code, refusal.read().decode())
        return refusal.code


def flight_sql(port: int, query: str) -> pa.Table:
    """pyarrow has no Flight SQL client, so this writes the command's protobuf by hand."""

    def field(number: int, value: bytes) -> bytes:
        return bytes([number << 3 | 2, len(value)]) + value

    kind = b"type.googleapis.com/arrow.flight.protocol.sql.CommandStatementQuery"
    command = field(1, kind) + field(2, field(1, query.encode()))
    client = flight.connect(f"grpc://127.0.0.1:{port}")
    info = client.get_flight_info(flight.FlightDescriptor.for_command(command))
    return client.do_get(info.endpoints[0].ticket).read_all()


def psql(query: str) -> str:
    return subprocess.check_output(["psql", "-At", "-c", query], text=True, env={**os.environ, "PGTZ": "UTC"}).strip()


def check_table_service(running: ExitStack, folder: Path) -> None:
    http, grpc = two_free_ports()
    url = "jdbc:postgresql://{PGHOST}:{PGPORT}/{PGDATABASE}?user={PGUSER}".format_map(os.environ)
    start(running, *program("TableService"), url, http, grpc)
    wait_until(lambda: listens(grpc))
    ids = np.arange(5000)
    frame = pd.DataFrame(
        {
            "id": ids + 2**53,
            "sym": pd.Categorical(np.where(ids % 2, "Zürich", "O'Neil")),
            "price": np.where(ids % 7, ids / 3, np.nan),
            "fee": [Decimal(int(each)) / 100 for each in ids],
            "at": pd.Timestamp("2026-03-29 01:59:59.000001", tz="Europe/Berlin") + pd.to_timedelta(ids, unit="s"),
        }
    )

    assert upload(http, frame) == 204
    assert upload(http, frame) == 204  # the same keys again
    assert upload(http, frame.assign(id=ids, fee=[Decimal("0.5")] * 4999 + [Decimal("0.001")])) == 400
    assert psql("select count(*), count(price), sum(fee) from trades") == "5000|4285|124975.00"
    assert psql("select * from trades order by id offset 1 limit 1") == (
        "9007199254740993|Zürich|0.3333333333333333|0.01|2026-03-29 01:00:00.000001+00"
    )
    assert flight_sql(grpc, "select * from trades order by id").to_pylist() == pa.Table.from_pandas(frame).to_pylist()


def trades_of(minutes: int) -> pd.DataFrame:
    random, count = np.random.default_rng(1), 30 * minutes
    return pd.DataFrame(
        {
            "at": pd.Timestamp("2026-01-05 09:00", tz="UTC") + pd.to_timedelta(2 * np.arange(count), unit="s"),
            "sym": random.choice(["ALFA", "BRAVO", "CHARLIE"], count),
            "price": random.integers(9000, 11000, count) / 100,
            "qty": random.integers(1, 1000, count),
        }
    )


def bars_of(trades: pd.DataFrame) -> list[dict[str, object]]:
    large = trades[trades.qty >= 100]
    bars = large.groupby([large["at"].dt.floor("min").rename("minute"), "sym"]).agg(
        open=("price", "first"), high=("price", "max"), low=("price", "min"), close=("price", "last"), volume=("qty", "sum")
    )
    return list(bars.reset_index().to_dict("records"))


def rows_in(recording: Path) -> list[dict[str, object]]:
    """Those of its finished files, in their order. Only the symbols within a minute are sorted."""
    files = {each.stem: each for each in sorted(recording.glob("[0-9]*"))}.values()
    tables = [pq.read_table(each) if each.suffix == ".parquet" else pa.ipc.open_stream(each).read_all() for each in files]
    rows = [row for table in tables for row in table.to_pylist()]
    minutes = itertools.groupby(rows, key=lambda row: row["minute"])
    return [row for _, bars in minutes for row in sorted(bars, key=lambda row: row["sym"])]


def check_record_bars(running: ExitStack, folder: Path) -> None:
    """The feed grows in three parts. Between them, its server, the program and the client are killed."""
    feed_port, bars_port = two_free_ports()
    feed, bars, copy = folder / "feed", folder / "bars", folder / "copy"
    trades = trades_of(minutes=1500)

    def serve_feed() -> subprocess.Popen[bytes]:
        return start(running, *CLI, "serve", feed, "--follow", "--resumable", "--port", feed_port)

    def record_bars() -> subprocess.Popen[bytes]:
        return start(running, *program("RecordBars"), feed_port, bars, bars_port)

    def copy_bars() -> subprocess.Popen[bytes]:
        return start(running, *CLI, "record", f"http://127.0.0.1:{bars_port}/", copy, "--retry", 100, "--rows-per-file", 1000)

    starters = [serve_feed, record_bars, copy_bars]
    processes = [each() for each in starters]
    for part, rows in enumerate(np.array_split(np.arange(len(trades)), 3)):
        trades.iloc[rows].to_parquet(folder / "part.parquet", index=False)
        subprocess.check_call([*CLI, "record", str(folder / "part.parquet"), str(feed)])
        # Each part makes about 1,480 bars, of which fewer than 1,000 are in the open file.
        wait_until(lambda: len(rows_in(copy)) > 1450 * (part + 1) - 1000)
        if part < 2:
            for index in (0, 1) if part == 0 else (1, 2):
                processes[index].kill()
                processes[index].wait()
                processes[index] = starters[index]()
    for process in processes:
        process.kill()
        process.wait()

    expected = bars_of(trades)
    assert list(bars.glob("*.parquet")) and len(rows_in(copy)) > 3350
    for recording in (bars, copy):
        found = rows_in(recording)
        whole_minutes = [row for row in found if row["minute"] < found[-1]["minute"]]
        assert len(whole_minutes) > 2300 and whole_minutes == expected[: len(whole_minutes)], recording


def check_spreadsheet(running: ExitStack, folder: Path) -> None:
    saved = "\ufeffUmsätze 2026;;;\r\n;;;\r\nDatum;PLZ;Kunde;Betrag\r\n"
    saved += '28.02.2026;01067;"Müller; Söhne";1.234,56\r\n01.03.2026;80331;"zwei\nZeilen";-0,5\r\n;;;\r\n'
    (folder / "sheet.csv").write_bytes(saved.encode())

    subprocess.check_call([*program("SpreadsheetToArrow"), str(folder / "sheet.csv"), str(folder / "sheet.arrow")])

    assert pa.ipc.open_file(folder / "sheet.arrow").read_all().to_pydict() == {
        "Datum": [dt.date(2026, 2, 28), dt.date(2026, 3, 1)],
        "PLZ": ["01067", "80331"],
        "Kunde": ["Müller; Söhne", "zwei\nZeilen"],
        "Betrag": [1234.56, -0.5],
    }


for check in (check_spreadsheet, check_table_service, check_record_bars):
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        check(stack, Path(scratch))
    print(f"passed: {check.__name__}")
