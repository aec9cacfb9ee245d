"""A JSON server on 127.0.0.1, on which the fake providers and the booking system are built."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    """`body` is sent as it is if it is text, in chunks if it is an iterator of bytes, and as JSON otherwise."""

    body: object
    status: int = 200
    headers: tuple = (("Content-Type", "application/json"),)


class Loopback:
    """A context manager. Subclasses implement `respond`, whose `body` is None for a GET; returning None drops
    the connection.

    An exception in `respond` is raised again on leaving, so that a broken script cannot pass for a provider's fault.
    """

    def __init__(self):
        self.closing = threading.Event()
        self._faults = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def respond(self, path, headers, body):
        raise NotImplementedError

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        if self._faults:
            raise self._faults[0]


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # A client that gave up waiting.
            super().handle()

    def do_POST(self):
        owner, response = self.server.owner, None
        length = int(self.headers.get("Content-Length", 0))
        sent = self.rfile.read(length)
        if self.command == "POST" and (not sent or len(sent) < length):  # A client that died while sending.
            self.close_connection = True
            return
        try:
            response = owner.respond(self.path, self.headers, json.loads(sent) if sent else None)
        except Exception as error:
            owner._faults.append(error)
        if response is None:
            self.close_connection = True
            return
        if isinstance(response.body, Iterator):
            self._send_chunks(response)
            return
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in (*response.headers, ("Content-Length", len(data))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def _send_chunks(self, response):
        self.send_response(response.status)
        for name, value in (*response.headers, ("Transfer-Encoding", "chunked")):
            self.send_header(name, value)
        self.end_headers()
        for chunk in response.body:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *args):
        pass
