"""Answers as a game's server does, with no socket. Its version's name says how it misbehaves."""

import os
import signal
import sys
from pathlib import Path

version, *flags = sys.argv[1:]
store = Path("data/store.sqlite3")

if "--print-config" in flags:
    print('port = 0\nadmin_port = "auto"\nhttp_port = "auto"\ndata_dir = "data"')
    print('assets_dir = ""\nweb_dir = ""\nadmin_token_file = ""')
    print(f"reload_tables = {str('--no-reload-tables' not in flags).lower()}")
elif "print-schema" in flags:
    sys.exit("error: the map is bad" if "bad" in Path("assets/map.tmx").read_text() else 0)
elif "check-store" in flags:
    sys.exit("rooms: 1 unreadable" if version == "version-forgetful" else 0)
elif version == "version-stillborn":
    sys.exit("error: no start")
else:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    store.parent.mkdir(exist_ok=True)
    store.write_text("running")
    Path("data/admin.token").write_text("a/b\n")
    print(f"{version} runs as process {os.getpid()} with {' '.join(flags)}")
    print("play at http://127.0.0.1:1002/\nadmin at http://127.0.0.1:1003/\nlistening on 127.0.0.1:1001")
    signal.sigwait([signal.SIGTERM])
    store.write_text("saved")
    print(f"{version} has saved")
    sys.exit(version == "version-unsaved")
