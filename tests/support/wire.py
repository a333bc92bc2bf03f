"""The network between Ringi and a server on loopback, which a test can break."""

import socket
import struct
import threading
from contextlib import suppress


class Wire:
    """`whole` passes bytes on, `reset` resets each connection, and `silent` never answers.

    A connection that has been silent stays so, as when a failover leaves it half open.
    """

    def __init__(self, port):
        self._to, self._state, self._sockets, self._cut = port, "whole", [], set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.turn("reset")

    def turn(self, state):
        self._state = state
        if state != "whole":
            self._cut.update(self._sockets)
        while state == "reset" and self._sockets:
            _reset(self._sockets.pop())

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                self._sockets.append(near)
                if self._state == "reset":
                    _reset(near)
                elif self._state == "whole":
                    self._sockets.append(far := socket.create_connection(("127.0.0.1", self._to)))
                    for ends in ((near, far), (far, near)):
                        threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and source not in self._cut:
                sink.sendall(data)
            if source not in self._cut:
                sink.shutdown(socket.SHUT_RDWR)


def _reset(connection):
    with suppress(OSError), connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.shutdown(socket.SHUT_RD)  # Wakes the thread that reads it, and sends nothing.
