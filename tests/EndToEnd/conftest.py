import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts/lib"))

from fixtures import certificate, join, messages, start_server, wire  # noqa: F401
