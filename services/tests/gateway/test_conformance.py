"""The MCP project's conformance suite, less the scenarios for capabilities that we do not declare.

It cannot send a token, so it calls through a proxy that adds one and changes nothing else.
"""

import re
import subprocess
import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.machine import ALL_GRANTS

TOP = Path(__file__).parents[3]
SUITE = TOP / ".venv/conformance/node_modules/.bin/conformance"


class AddToken(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = dict(self.headers) | {"Authorization": f"Bearer {self.server.token}"}
        with closing(HTTPConnection("127.0.0.1", self.server.target, timeout=60)) as gateway:
            gateway.request(self.command, self.path, body, headers)
            reply = gateway.getresponse()
            self.send_response_only(reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.read())

    do_GET = do_POST = do_DELETE = relay


@pytest.fixture(scope="module")
def url(served):
    subprocess.run([TOP / "scripts/node-tools"], check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), AddToken) as proxy:
        proxy.token, proxy.target = served.token("conformance", *ALL_GRANTS), served.mcp_port
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}/mcp"
        proxy.shutdown()


@pytest.mark.parametrize(
    "scenario", ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]
)
def test_the_scenario_passes(url, scenario, tmp_path):
    command = [SUITE, "server", "--url", url, "--scenario", scenario]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed, 0 warnings", done.stdout), done.stdout
