"""A TCP proxy that fails on request, and steady load that notes every answer."""

import itertools
import queue
import socket
import threading
import time
from collections import Counter
from contextlib import suppress

from harness import TARGET, eventually


class Proxy:
    def __init__(self, _folder, server, delay=0):
        """`delay` is in seconds, each way."""
        self.target, self.delay, self.sockets = server.port, delay, []
        self.flowing, self.is_cut = threading.Event(), False
        self.flowing.set()
        self.trigger, self.doomed, self.has_withheld = None, set(), threading.Event()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sockets.append(self.listener)
        self.cut()

    def hang(self):
        """It takes connections and bytes, and passes nothing on."""
        self.flowing.clear()

    def hang_after(self, trigger):
        """The server gets a request with these bytes, and the client never gets its answer."""
        self.trigger = trigger

    def cut(self):
        self.is_cut = True
        while self.sockets:
            close(self.sockets.pop())
        self.flowing.set()

    def mend(self):
        """What was held up arrives, late."""
        self.is_cut = False
        self.flowing.set()

    def accept(self):
        with suppress(OSError):
            while True:
                client, server = self.listener.accept()[0], socket.socket()
                self.sockets += [client, server]
                if self.is_cut or server.connect_ex(("127.0.0.1", self.target)):
                    close(client, server)
                    continue
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self.pump, args=ends, daemon=True).start()

    def pump(self, source, sink):
        late = queue.SimpleQueue()
        if self.delay:
            threading.Thread(target=self.deliver, args=[late, source, sink], daemon=True).start()
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if source in self.doomed:
                    self.hang()
                    self.has_withheld.set()
                elif self.trigger and self.trigger in data:
                    self.doomed.add(sink)
                self.flowing.wait()
                late.put((time.monotonic() + self.delay, data)) if self.delay else sink.sendall(data)
            self.flowing.wait()
        late.put(None) if self.delay else close(source, sink)

    def deliver(self, late, source, sink):
        with suppress(OSError):
            for due, data in iter(late.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
        close(source, sink)


def close(*sockets):
    for one in sockets:
        with suppress(OSError):
            one.shutdown(socket.SHUT_RDWR)
        one.close()


class Load:
    """On each node in turn: creates links, and follows new, unknown and cached ones."""

    def __init__(self, nodes, more_jobs=()):
        self.nodes, self.numbers = nodes, itertools.count()
        self.counts, self.wrongs, self.links = Counter(), [], []
        self.is_over = threading.Event()
        for _ in range(20):
            self.create(nodes[0])
        self.hot = list(self.links)
        assert len(self.hot) == 20
        for node, link in itertools.product(nodes, self.hot):
            self.follow("hot", node, link, {302})
        jobs = [self.create, self.follow_hot, self.follow_new, self.follow_unknown, *more_jobs]
        self.threads = [threading.Thread(target=self.repeat, args=[job]) for job in jobs]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.is_over.set()
        for thread in self.threads:
            thread.join()

    def repeat(self, job):
        try:
            for node in itertools.cycle(self.nodes):
                if self.is_over.wait(0.01):
                    return
                job(node)
        except Exception as failure:
            self.wrongs.append(failure)

    def note(self, kind, reply, allowed):
        self.counts[kind, reply.status] += 1
        if reply.status not in allowed or (reply.status == 503 and "Retry-After" not in reply.headers):
            self.wrongs.append((kind, reply))

    def create(self, node):
        target = f"{TARGET}/{next(self.numbers)}"
        reply = node.api("POST", "urls", {"long_url": target})
        self.note("create", reply, {201, 503})
        if reply.status == 201:
            self.links.append((reply.json["short_code"], target))

    def follow(self, kind, node, link, allowed):
        reply = node.visit(link[0])
        self.note(kind, reply, allowed)
        if reply.status == 302 and reply.headers["Location"] != link[1]:
            self.wrongs.append((link, reply))

    def follow_hot(self, node):
        self.follow("hot", node, self.hot[next(self.numbers) % len(self.hot)], {302})

    def follow_new(self, node):
        self.follow("new", node, self.links[-1], {302, 503})

    def follow_unknown(self, node):
        self.note("unknown", node.visit(f"unknown-{next(self.numbers)}"), {404, 503})

    def await_more(self, *outcomes, count=20):
        before = self.counts.copy()
        eventually(lambda: self.wrongs or all(self.counts[one] >= before[one] + count for one in outcomes))
        assert not self.wrongs

    def refusals(self):
        return sum(self.counts[kind, 503] for kind in ("create", "new", "unknown"))
