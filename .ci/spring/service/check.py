"""Checks that the service at the given port has the values that psql shows."""

from __future__ import annotations

import csv
import json
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from urllib.request import Request, urlopen
from uuid import UUID

import pyarrow as pa

ARROW = "application/vnd.apache.arrow.stream"
SETUP = """
create table trades(id bigint, sym text, qty integer, price numeric(12, 4), day date, at timestamptz, key uuid);
insert into trades select n, 'é' || n % 3, nullif(n % 7, 0), n / 8.0, date '1500-02-20' + n,
  timestamptz '2026-03-29 00:00:00.000001+00' + n * interval '1 second', md5(n::text)::uuid
from generate_series(1, 20000) n
"""
PARSERS: list[Callable[[str], object]] = [int, str, int, Decimal, date.fromisoformat, datetime.fromisoformat, UUID]


def psql(sql: str) -> list[list[str]]:
    printed = subprocess.check_output(["psql", "--csv", "--tuples-only", "--command", sql], encoding="utf-8")
    return list(csv.reader(printed.splitlines()))


def get(path: str, accept: str) -> bytes:
    for _ in range(240):
        try:
            with urlopen(Request(f"http://127.0.0.1:{sys.argv[1]}{path}", headers={"Accept": accept})) as response:
                return bytes(response.read())
        except OSError as error:
            if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                raise
            time.sleep(0.5)
    raise TimeoutError("the service did not start")


def main() -> None:
    psql(SETUP)
    shown = [[parse(text) if text else None for parse, text in zip(PARSERS, row)] for row in psql("select * from trades order by id")]
    served = pa.ipc.open_stream(get("/trades", ARROW)).read_all()
    assert [list(row.values()) for row in served.to_pylist()] == shown and len(shown) == 20000

    totals = [{"sym": sym, "qty": Decimal(qty)} for sym, qty in psql("select sym, sum(qty) from trades group by 1 order by 1")]
    assert pa.ipc.open_stream(get("/totals", ARROW)).read_all().to_pylist() == totals
    assert json.loads(get("/totals", "application/json")) == totals
    print(f"pyarrow reads the {len(shown)} rows that psql shows")


if __name__ == "__main__":
    main()
