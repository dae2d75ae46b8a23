"""100 `rooms` clients at a round trip of 80 ms with 2% loss each way, over TCP and over UDP. It needs root.

The server and the clients are in network namespaces of their own. All that joins the two is a pair of TUN devices,
between which this program passes IP packets on, late or not at all. So the kernel's real TCP meets the loss.
"""

import contextlib
import fcntl
import os
import random
import select
import struct
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterator

from _rig import load, start
from _suite import run_suite

CLIENTS = 100
SECONDS = 20
ONE_WAY_S = 0.040
LOSS = 0.02
SERVER_ADDRESS, CLIENTS_ADDRESS = "192.0.2.1", "192.0.2.2"
# From linux/if_tun.h: TUNSETIFF, and IFF_TUN with IFF_NO_PI.
SET_INTERFACE, BARE_IP_PACKETS = 0x400454CA, 0x1001


def ip(command: str) -> None:
    subprocess.run(["ip", *command.split()], check=True)


@contextlib.contextmanager
def host(role: str, address: str) -> Iterator[tuple[str, int]]:
    """Yields a namespace's name, and the descriptor through which its packets come and go."""
    name = f"tr{os.getpid()}{role}"
    ip(f"netns add {name}")
    device = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    try:
        fcntl.ioctl(device, SET_INTERFACE, struct.pack("16sH22x", name.encode(), BARE_IP_PACKETS))
        ip(f"link set {name} netns {name}")
        for command in ("link set lo up", f"link set {name} up", f"address add {address}/24 dev {name}"):
            ip(f"-n {name} {command}")
        yield name, device
    finally:
        os.close(device)
        ip(f"netns delete {name}")


def relay(first: int, second: int, stop: threading.Event) -> None:
    dice = random.Random(1)
    on_the_way: deque[tuple[float, int, bytes]] = deque()
    while not stop.is_set():
        patience = max(on_the_way[0][0] - time.monotonic(), 0) if on_the_way else ONE_WAY_S
        for device in select.select([first, second], [], [], patience)[0]:
            packet = os.read(device, 2048)
            if dice.random() >= LOSS:
                on_the_way.append((time.monotonic() + ONE_WAY_S, second if device == first else first, packet))
        while on_the_way and on_the_way[0][0] <= time.monotonic():
            _, device, packet = on_the_way.popleft()
            os.write(device, packet)


def sample(server_host: str, clients_host: str, transport: str) -> dict[str, float]:
    flags = ("--host", SERVER_ADDRESS, *(["--udp"] if transport == "udp" else []))
    with (
        start(0, "GameServer", "--port", 0, "--host", SERVER_ADDRESS, namespace=server_host) as server,
        load(server, "rooms", CLIENTS, SECONDS, *flags, namespace=clients_host) as clients,
    ):
        report = clients.report()
    return {
        f"{transport}_p99_ms": report["latency_ms"]["p99"],
        f"{transport}_gap_p99_ms": report["snapshot_gap_ms"]["p99"],
        f"{transport}_bytes_per_client_s": report["bytes_in_per_client_s"],
        f"{transport}_share_by_udp": report["udp_share"],
    }


def measure() -> dict[str, float]:
    with host("s", SERVER_ADDRESS) as (server, first), host("c", CLIENTS_ADDRESS) as (clients, second):
        stop = threading.Event()
        thread = threading.Thread(target=relay, args=(first, second, stop))
        thread.start()
        try:
            return sample(server, clients, "tcp") | sample(server, clients, "udp")
        finally:
            stop.set()
            thread.join()


if __name__ == "__main__":
    run_suite(__doc__, measure)
