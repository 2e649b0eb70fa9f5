"""The servers that the tests and `scripts/stack` start."""

import socket
import threading
from contextlib import ExitStack

import pytest
from services.postgres import Postgres

from harness import eventually


@pytest.mark.heavy
def test_postgres_stops_while_silent_clients_keep_coming(services):
    postgres, has_stopped, clients = services.start(Postgres, fsync="off"), threading.Event(), []

    def connect():
        with ExitStack() as sockets:
            while not has_stopped.wait(0.001):
                if len(clients) < 500:
                    clients.append(sockets.enter_context(socket.socket()))
                    clients[-1].connect_ex(("127.0.0.1", postgres.port))

    postgres.sql("ALTER SYSTEM SET authentication_timeout = 600")
    postgres.sql("SELECT pg_reload_conf()")
    thread = threading.Thread(target=connect)
    thread.start()
    try:
        eventually(lambda: len(clients) > 20)
        postgres.stop()
    finally:
        has_stopped.set()
        thread.join()

    postgres.start()
    assert postgres.sql("SELECT 1") == "1"
