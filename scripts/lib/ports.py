"""Ports for programs that cannot choose their own."""

import socket


def reserve_port() -> int:
    """A TCP port of 127.0.0.1 that Linux gives to nobody else for a minute.

    The program that is to listen there must set SO_REUSEADDR, as servers do. A port that was merely free a moment ago
    could be taken before that program has started.
    """
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        # The end that closes first stays in TIME_WAIT, which keeps the port out of the system's own choices.
        listener.accept()[0].close()
        return int(listener.getsockname()[1])
