"""A mock of the Hugging Face hub, a SOCKS 5 proxy, and GGUF files too small to run."""

import hashlib
import json
import select
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer

import gguf
import numpy as np


def write_gguf(path, *, chats=True, layers=2):
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(8192)
    writer.add_embedding_length(64)
    writer.add_head_count(4)
    writer.add_head_count_kv(2)
    writer.add_token_list(["a", "b"])
    writer.add_token_types([1, 1])
    if chats:
        writer.add_chat_template("{{ messages }}")
    writer.add_tensor("token_embd.weight", np.ones((64, 64), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@contextmanager
def _serving(server):
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield server
        server.shutdown()


def hub():
    """It has one repository, maker/tiny-GGUF, which holds `files`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Hub)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.files, server.listed = {}, {}  # `listed` overrides what the listing says of a file
    server.breaks_at, server.starts = None, []  # where a download ends once, and where each began
    return _serving(server)


class _Hub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        files, path = self.server.files, self.path.partition("?")[0]
        if path == "/api/models/maker/tiny-GGUF":
            listing = {"id": "maker/tiny-GGUF", "sha": "a" * 40, "siblings": self._siblings()}
            self._send(200, json.dumps(listing).encode())
        elif (name := path.partition(f"/resolve/{'a' * 40}/")[2]) in files:
            self._send(302, b"", Location=f"/store/{name}")
        elif (name := path.removeprefix("/store/")) in files:
            start = int(self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-"))
            self.server.starts.append(start)
            end, self.server.breaks_at = self.server.breaks_at, None
            self._send(206 if start else 200, files[name][start:], end)
        else:
            self._send(404, b"{}")

    def _siblings(self):
        def entry(name, content):
            lfs = {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
            lfs |= {"pointerSize": 130} | self.server.listed.get(name, {})
            return {"rfilename": name, "size": lfs["size"], "lfs": lfs}

        return [entry(*file) for file in self.server.files.items()]

    def _send(self, status, body, end=None, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:end])


def socks_proxy(port):
    """Whatever host it is asked for, it connects to this port of loopback. None: it is broken."""
    server = ThreadingTCPServer(("127.0.0.1", 0), _Socks)
    server.target, server.asked = port, []
    server.address = f"127.0.0.1:{server.server_address[1]}"
    return _serving(server)


class _Socks(StreamRequestHandler):
    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        if self.server.target is None:
            self.wfile.write(b"nonsense")
            return
        self.wfile.write(b"\5\0")
        is_named = self.rfile.read(4)[3] == 3
        self.server.asked.append(self.rfile.read(self.rfile.read(1)[0] if is_named else 4))
        self.rfile.read(2)
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", self.server.target)) as far, suppress(OSError):
            other = {self.connection: far, far: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)
