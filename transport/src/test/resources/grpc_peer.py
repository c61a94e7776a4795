"""gRPC's own library as a peer of GrpcPeerTest. Messages are bare bytes, so it needs no generated code."""

import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import grpc

FLIGHT = "/arrow.flight.protocol.FlightService/"
RETRIES = """{"methodConfig": [{"name": [{}], "retryPolicy": {"maxAttempts": 3, "initialBackoff": "0.01s",
    "maxBackoff": "0.1s", "backoffMultiplier": 2, "retryableStatusCodes": ["UNAVAILABLE"]}}]}"""


def channel(*ports: str, options: tuple[tuple[str, object], ...] = ()) -> grpc.Channel:
    return grpc.insecure_channel("ipv4:" + ",".join(f"127.0.0.1:{port}" for port in ports), options)


def retry(port: str) -> None:
    get = channel(port, options=(("grpc.service_config", RETRIES),)).unary_stream(FLIGHT + "DoGet")
    print(len(list(get(b""))))


def sizes(port: str) -> None:
    print(sum(len(message) for message in channel(port).unary_stream(FLIGHT + "DoGet")(b"")))


def early_headers(port: str) -> None:
    print(dict(channel(port).unary_stream(FLIGHT + "DoGet")(b"", timeout=10).initial_metadata())["x-query"])


def large_headers(port: str) -> None:
    get = channel(port).unary_stream(FLIGHT + "DoGet")
    running = get(b"")
    next(running)
    for size in (15_000, 40_000, 200_000):
        try:
            next(get(b"", metadata=[("authorization", "Bearer " + "t" * size)]))
            print("served")
        except grpc.RpcError:
            print("refused")
    print(sum(1 for _ in running))


def health(port: str) -> None:
    shared = channel(port)
    print(shared.unary_unary("/grpc.health.v1.Health/Check")(b"")[1], flush=True)
    for status in shared.unary_stream("/grpc.health.v1.Health/Watch")(b""):
        print(status[1], flush=True)


def rolling(*ports: str) -> None:
    """Calls until its input ends, and prints the failures."""
    options = (("grpc.lb_policy_name", "round_robin"), ("grpc.initial_reconnect_backoff_ms", 100),
               ("grpc.max_reconnect_backoff_ms", 200))
    get = channel(*ports, options=options).unary_stream(FLIGHT + "DoGet")
    over = threading.Event()
    failures: list[str] = []

    def call() -> None:
        while not over.is_set():
            try:
                list(get(b"", timeout=20))
            except grpc.RpcError as failure:
                failures.append(failure.details())

    with ThreadPoolExecutor(8) as pool:
        for _ in range(8):
            pool.submit(call)
        sys.stdin.read()
        over.set()
    print(failures)


def slow_server() -> None:
    """Is silent for long enough to be pinged more often than it allows."""

    def answer(request: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        time.sleep(25)
        yield b""

    server = grpc.server(ThreadPoolExecutor(2))
    actions = {"DoAction": grpc.unary_stream_rpc_method_handler(answer)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(FLIGHT.strip("/"), actions)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
