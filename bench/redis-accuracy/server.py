"""Real Redis servers on loopback, which keep nothing on disk and stop when their `with` block ends."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import redis

HOST = "127.0.0.1"
MAX_WAIT_SECONDS = 30

Command = tuple[str | bytes | int, ...]


class Server:
    def __init__(self, port: int) -> None:
        self.port = port

    def connect(self) -> redis.Connection:
        """A client that sends no greeting, so that the server sees only the commands that it is given."""
        return redis.Connection(
            host=HOST, port=self.port, protocol=2, driver_info=None, socket_timeout=MAX_WAIT_SECONDS
        )

    @contextmanager
    def monitor(self, log: Path) -> Iterator[None]:
        """Runs `redis-cli monitor > log`, and returns once the log has every command."""
        with log.open("wb") as output, running(["redis-cli", "-h", HOST, "-p", str(self.port), "monitor"], output):
            wait_until("MONITOR to start", lambda: ends_with(log, b"OK\n"))
            yield
            call(self.connect(), "PING")
            wait_until("MONITOR to catch up", lambda: ends_with(log, b'"PING"\n'))
        # The PING only marked the end, and is no part of the workload.
        os.truncate(log, log.read_bytes().rindex(b"\n", 0, -1) + 1)


@contextmanager
def start(policy: str, maxmemory: int = 0) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "server.log")
        command = ["redis-server", "--bind", HOST, "--port", str(port), "--dir", folder, "--save", ""]
        command += ["--maxmemory-policy", policy, "--maxmemory", str(maxmemory)]
        with log.open("wb") as output, running(command, output):
            # Only its own log shows that it was this server, and no other, that got the port.
            wait_until("redis-server to start", lambda: b"Ready to accept connections" in log.read_bytes())
            yield Server(port)


@contextmanager
def running(command: list[str], output: BinaryIO) -> Iterator[None]:
    with subprocess.Popen(command, stdout=output) as process:
        try:
            yield
        finally:
            process.kill()


def wait_until(what: str, is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {MAX_WAIT_SECONDS} s for {what}")
        time.sleep(0.01)


def ends_with(path: Path, ending: bytes) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(ending)))
        return file.read() == ending


def pack(client: redis.Connection, commands: list[Command]) -> bytes:
    return b"".join(client.pack_commands(commands))


def pipeline(client: redis.Connection, commands: list[Command]) -> list[Any]:
    client.send_packed_command([pack(client, commands)])
    return [client.read_response() for _ in commands]


def call(client: redis.Connection, *command: str | bytes | int) -> Any:
    return pipeline(client, [command])[0]


def info(client: redis.Connection) -> dict[str, str]:
    lines = call(client, "INFO").decode().splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


def hit_ratio(stats: dict[str, str]) -> float:
    hits = int(stats["keyspace_hits"])
    return hits / (hits + int(stats["keyspace_misses"]))
