"""The entry point of yantrik-gateway."""

from yantrik.gateway import logs
from yantrik.gateway.app import GatewayApp
from yantrik.surface import daemon


def main() -> int:
    logs.keep_requests_out()
    return daemon.run("gateway", GatewayApp)
