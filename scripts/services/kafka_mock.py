"""Runs three mock brokers, and writes their addresses to the file `brokers`.

SIGUSR1 takes them down, and SIGUSR2 up.

usage: kafka_mock.py PARTITIONS
"""

import ctypes
import signal
import sys
from pathlib import Path

BROKERS = 3
SIGNALS = {signal.SIGUSR1, signal.SIGUSR2}

signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)
library = ctypes.CDLL("librdkafka.so.1")
library.rd_kafka_new.restype = library.rd_kafka_mock_cluster_new.restype = ctypes.c_void_p
library.rd_kafka_mock_cluster_bootstraps.restype = ctypes.c_char_p

client = ctypes.c_void_p(
    library.rd_kafka_new(0, None, ctypes.create_string_buffer(512), ctypes.c_size_t(512))
)
cluster = ctypes.c_void_p(library.rd_kafka_mock_cluster_new(client, BROKERS))
library.rd_kafka_mock_topic_create(cluster, b"click-events", int(sys.argv[1]), BROKERS)
Path("brokers.new").write_bytes(library.rd_kafka_mock_cluster_bootstraps(cluster))
Path("brokers.new").rename("brokers")

while True:
    is_down = signal.sigwait(SIGNALS) == signal.SIGUSR1
    for broker in range(1, BROKERS + 1):
        (library.rd_kafka_mock_broker_set_down if is_down else library.rd_kafka_mock_broker_set_up)(
            cluster, broker
        )
