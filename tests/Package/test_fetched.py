"""The starter, with a Tickroom that FetchContent clones."""

import shutil

from starter import ROOT, build, check_that_it_plays, succeed

SOURCES = ["CMakeLists.txt", "cmake", "ServerCore", "Protocol", "GameServer", "Tools", "tests"]


def test_the_starter_builds_it_without_its_tests_or_programs_and_plays(tmp_path):
    # The sources as they are now, which may not be committed.
    repository = tmp_path / "repository"
    repository.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, repository / name, ignore=shutil.ignore_patterns("node_modules", "__pycache__")
            )
        else:
            shutil.copy(ROOT / name, repository)
    git = [
        "git",
        "-C",
        repository,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in (["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=test"]):
        succeed(*git, *command)

    # ccache keeps nothing that uses a precompiled header, and the starter's test would need more of Tickroom built.
    savings = ["-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON"]
    savings.append("-DTICKROOM_UNITY_BATCH=0")
    built = build(ROOT / "examples/starter", tmp_path, f"-DTICKROOM_GIT_URL={repository.as_uri()}", *savings)
    check_that_it_plays(built / "bin")
    log = (built / "bin/log").read_text()
    assert "there is no web page" in log
    assert "scripts/" not in log
    plan = (built / "build.ninja").read_text()
    assert [word for word in ("/tests/", "Tools/Bench", "SampleGame", "bin/DummyClient") if word in plan] == []
