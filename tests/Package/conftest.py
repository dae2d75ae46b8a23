import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/EndToEnd"))

from fixtures import wire  # noqa: E402, F401
from installing import prefix  # noqa: E402, F401


@pytest.fixture(scope="session")
def tool_prefix(tmp_path_factory):
    """An installation that has only the command `tickroom` and the starter."""
    folder = tmp_path_factory.mktemp("tool") / "odd prefix"
    shutil.copytree(ROOT / "Tools/ProjectTool", folder / "share/tickroom/tool")
    shutil.copytree(
        ROOT / "examples/starter", folder / "share/tickroom/starter", ignore=shutil.ignore_patterns("build", "data")
    )
    (folder / "bin").mkdir()
    shutil.copy(ROOT / "packaging/tickroom", folder / "bin")
    return folder
