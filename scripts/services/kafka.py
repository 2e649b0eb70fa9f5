"""librdkafka's mock cluster, which speaks Kafka's protocol. Each partition keeps only its last 5 MB or so."""

import signal
import sys
from pathlib import Path

from .daemon import Daemon


class Kafka(Daemon):
    def __init__(self, folder, partitions=8):
        super().__init__(folder)
        self.launch(sys.executable, Path(__file__).with_name("kafka_mock.py"), partitions)
        self.brokers = (self.folder / "brokers").read_text()

    def is_listening(self):
        return (self.folder / "brokers").exists() or super().is_listening()

    def take_down(self):
        """Every broker. They keep their messages."""
        self.process.send_signal(signal.SIGUSR1)

    def bring_up(self):
        self.process.send_signal(signal.SIGUSR2)
