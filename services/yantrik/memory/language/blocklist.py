"""Moved to host/, which the hook may import."""

from yantrik.host.blocklist import Blocklist

__all__ = ["Blocklist"]
