import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "EndToEnd"))

from fixtures import certificate, start_server  # noqa: F401
