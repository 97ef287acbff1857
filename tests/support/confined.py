"""Running a program in a network namespace with only loopback, to which chosen local ports are passed on.

As a script, inside the namespace: confined.py CHANNEL PORTS PIPES PROGRAM...
"""

import fcntl
import os
import socket
import struct
import sys
import threading
from contextlib import suppress


def confine(argv, channel=None, ports=(), pipes=()):
    """The command that runs `argv` confined. `pipes` become its descriptors 3 and 4."""
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    lists = [",".join(map(str, numbers)) for numbers in (ports, pipes)]
    inner = [sys.executable, "-I", "-S", __file__, str(channel.fileno() if channel else -1), *lists]
    return ["unshare", "--net", *as_user, *inner, *map(str, argv)]


def pass_on(channel, ports):
    """Relay what the confined program sends to these ports to the test's own servers. Gives the listeners."""
    listeners = [socket.socket(fileno=socket.recv_fds(channel, 1, 1)[1][0]) for _ in ports]
    for listener, port in zip(listeners, ports, strict=True):
        threading.Thread(target=_accept, args=(listener, port), daemon=True).start()
    return listeners


def _accept(listener, port):
    with suppress(OSError):
        while True:
            threading.Thread(target=_relay, args=(listener.accept()[0], port), daemon=True).start()


def _relay(inside, port):
    with suppress(OSError), inside, socket.create_connection(("127.0.0.1", port)) as outside:
        back = threading.Thread(target=_copy, args=(outside, inside), daemon=True)
        back.start()
        _copy(inside, outside)
        back.join()


def _copy(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def _enter(channel, ports, pipes, *argv):
    set_flags, up = 0x8914, 1
    with socket.socket() as control:
        fcntl.ioctl(control, set_flags, struct.pack("16sH22x", b"lo", up))
    if ports:
        with socket.socket(fileno=int(channel)) as outside:
            for port in ports.split(","):
                with socket.create_server(("127.0.0.1", int(port))) as listener:
                    socket.send_fds(outside, [b"."], [listener.fileno()])
    moved = [fcntl.fcntl(int(pipe), fcntl.F_DUPFD_CLOEXEC, 10) for pipe in pipes.split(",") if pipe]
    for number, pipe in enumerate(moved, start=3):
        os.dup2(pipe, number)
    os.execvp(argv[0], argv)


if __name__ == "__main__":
    _enter(*sys.argv[1:])
