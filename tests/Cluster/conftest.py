import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "scripts/lib"), str(ROOT / "tests/EndToEnd")]

from fixtures import join, messages, start_server, wire  # noqa: E402, F401
from members import postgres, redis, start_member  # noqa: E402, F401
