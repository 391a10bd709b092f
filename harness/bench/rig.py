"""The baseline's rig: one worker's three services, of which one dies once at a libfiu point."""
import http.client
import json
import os
import select
import signal
import subprocess
from contextlib import closing
from typing import Any

import redis

from programs import BUILD, ROOT, Failure, Process, environment, run, wait_until
from servers import Cursor, accepts, column, free_port

SERVICES = ("api", "relay", "consumer")
STREAM, GROUP = "plans", "notify"
LEASE_S = 1  # The shortest that the consumer takes.
WRITTEN_TABLES = ("plans, idempotency_keys, outbox, outbox_sequences, inbox, inbox_sequences, "
                  "notifications")


class Rig:
    def __init__(self, practice: str, database_url: str, cursor: Cursor, redis_port: int,
                 end_leases: bool) -> None:
        self.practice = practice
        self.cursor = cursor
        self.end_leases = end_leases
        self.redis: Any = redis.Redis("127.0.0.1", redis_port, decode_responses=True)
        self.port = free_port()
        self.environment = environment({
            "DATABASE_URL": database_url, "REDIS_URL": f"redis://127.0.0.1:{redis_port}",
            "PORT": self.port, "CONSUMER_LEASE_SECONDS": LEASE_S})
        self.processes: dict[str, Process] = {}
        self.deaths: list[int] = []  # A pipe that the victim's death closes.
        self.kills = 0
        run([ROOT / "scenarios/practice/setup.sh", practice], env=self.environment)

    def reset(self) -> None:
        self.cursor.execute(f"TRUNCATE {WRITTEN_TABLES}")
        self.redis.flushall()
        self.kills = 0

    def spawn(self, service: str, *kept_open: int, **settings: str) -> None:
        self.processes[service] = subprocess.Popen([self.practice, service], pass_fds=kept_open,
                                                   env=self.environment | settings)

    def start(self, point: str | None) -> None:
        for service in SERVICES:
            if point and point.startswith(f"{service}/"):
                death, life = os.pipe()
                self.spawn(service, life, KILL_AT=point,
                           LD_PRELOAD=str(BUILD / "bench/libkill_at.so"))
                os.close(life)
                self.deaths.append(death)
            else:
                self.spawn(service)

    def stop(self) -> None:
        for process in self.processes.values():
            process.kill()
        while self.processes:
            self.processes.popitem()[1].wait()
        while self.deaths:
            os.close(self.deaths.pop())

    def supervise(self, pause_s: float) -> None:
        """Pauses, but restarts the victim the moment that it dies."""
        select.select(self.deaths, [], [], pause_s)
        for service, process in self.processes.items():
            if process.poll() is None:
                continue
            if process.returncode != -signal.SIGKILL or not self.deaths:
                raise Failure(f"{service} ended by itself, with status {process.returncode}")
            os.close(self.deaths.pop())
            self.kills += 1
            if service == "consumer" and self.end_leases:
                held = self.redis.xpending_range(STREAM, GROUP, "-", "+", 100)
                self.redis.xclaim(STREAM, GROUP, "dead", 0, [each["message_id"] for each in held],
                                  idle=2000 * LEASE_S, justid=True)
            self.spawn(service)

    def post(self, path: str, headers: dict[str, str], body: object,
             retry: bool) -> tuple[int, Any] | None:
        """Returns the status and the body, or None if the answer was lost."""
        wait_until("the API listens", lambda: accepts(self.port), self.supervise)
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as client:
                client.request("POST", path, json.dumps(body).encode(), headers)
                answer = client.getresponse()
                return answer.status, json.load(answer)
        except ConnectionError:
            wait_until("the API has died", lambda: self.kills, self.supervise)
            return self.post(path, headers, body, retry=False) if retry else None

    def is_settled(self) -> bool:
        if self.column("SELECT id FROM outbox WHERE published_at IS NULL"):
            return False
        if self.redis.xlen(STREAM) == 0:
            return True
        groups = self.redis.xinfo_groups(STREAM)
        return bool(groups) and groups[0]["lag"] == 0 and groups[0]["pending"] == 0

    def settle(self) -> None:
        wait_until("every message is acknowledged", self.is_settled, self.supervise)

    def column(self, query: str) -> list[Any]:
        return column(self.cursor, query)

    def published(self) -> list[Any]:
        return [json.loads(fields["payload"]) for _, fields in self.redis.xrange(STREAM)]
