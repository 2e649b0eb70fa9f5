"""Sets the time of day that the binary sees. Its monotonic clock goes on as it was."""

import os
import time
from datetime import datetime, timezone
from pathlib import Path
from unittest import mock

import pytest

HOUR = 3600
DAY = 24 * HOUR
YEAR = 365 * DAY
# At noon, so that no test meets the end of a day by chance.
START = datetime(2030, 6, 15, 12, tzinfo=timezone.utc).timestamp()


def find_library():
    libraries = list(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
    assert libraries, 'libfaketime is not installed: run "scripts/install-packages quick"'
    return str(libraries[0])


def days_ago(days):
    """For a `with` block whose programs, such as openssl, must run in the past."""
    return mock.patch.dict(os.environ, LD_PRELOAD=find_library(), FAKETIME=f"-{days}d")


class Clock:
    """What libfaketime tells the servers of one test."""

    def __init__(self, linnet):
        if b"__tsan_init" in linnet.binary.read_bytes():
            pytest.skip("libfaketime and ThreadSanitizer both replace the functions that threads wait with")
        self.file = linnet.home / "clock"
        self.set(0)
        linnet.environment |= {
            "LD_PRELOAD": find_library(),
            "FAKETIME_TIMESTAMP_FILE": str(self.file),
            "FAKETIME_NO_CACHE": "1",
            "DONT_FAKE_MONOTONIC": "1",
            # Or the sanitizer's malloc asks the time, and libfaketime's start calls malloc.
            "ASAN_OPTIONS": "verify_asan_link_order=0:allocator_release_to_os_interval_ms=-1",
        }

    def set(self, seconds):
        """It runs on from so long after START."""
        self.write(f"{round(START + seconds - time.time()):+d}")

    def set_ahead(self, seconds):
        """It runs so far ahead of the machine's clock, which other programs of the test go by."""
        self.write(f"{seconds:+d}")

    def stop(self, seconds=0):
        """It stands so long after START."""
        self.write(stamp(seconds).replace("T", " ").removesuffix("Z"))

    def write(self, text):
        draft = self.file.with_suffix(".draft")
        draft.write_text(text + "\n")
        draft.replace(self.file)


def stamp(seconds):
    return datetime.fromtimestamp(START + seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
