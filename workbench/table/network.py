"""Opens the port, and runs the server on it."""

import os
import socket
from collections.abc import Sequence

import uvicorn

from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.table.host import Host
from rulebender.workbench.table.server import application

USUAL_PORT = 8741
_TRIES = 20
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


def listen(address: str, port: int | None) -> socket.socket:
    """With no port, the usual one or the next that is free, so that a restart is likely to keep its links."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    ports = range(USUAL_PORT, USUAL_PORT + _TRIES) if port is None else [port]
    for attempt in ports:
        try:
            return socket.create_server((address, attempt), family=family)
        except (OSError, UnicodeError, TypeError) as error:
            number = getattr(error, "errno", None) or 0
            reason = os.strerror(number) if number > 0 else "there is no such address"
    raise RulesError(f"cannot listen on {address}, port {port or USUAL_PORT}: {reason}; see --host and --port")


def site(listener: socket.socket, address: str, names: Sequence[str]) -> str:
    """What a link starts with."""
    name = address
    if names:
        name = names[0]
    elif address in _EVERY_ADDRESS:
        name = socket.gethostname()
    if ":" in name:
        name = f"[{name}]"
    _address, port, *_ = listener.getsockname()
    return f"http://{name}:{port}"


def serve(host: Host, listener: socket.socket, address: str, names: Sequence[str]) -> None:
    """There is no access log, since the links are in the paths."""
    own = socket.gethostname()
    app = application(host, [address, own, f"{own}.local", *names])
    config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none")
    uvicorn.Server(config).run([listener])
