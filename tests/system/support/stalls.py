"""Stops servers at random moments, as a busy machine does, to show up tests that count on their speed."""

import random
import threading
import time
from contextlib import contextmanager, suppress


@contextmanager
def stalling(servers, longest):
    """Stalls, and the gaps between them, each take up to `longest` seconds. `servers` may grow meanwhile."""
    over = threading.Event()

    def stall():
        while not over.wait(random.uniform(0, longest)):
            with suppress(IndexError), random.choice([one for one in servers if not one.is_over]).paused():
                time.sleep(random.uniform(0, longest))

    thread = threading.Thread(target=stall)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
