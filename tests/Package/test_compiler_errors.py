"""What the compiler says of a game's common mistakes."""

import os
import subprocess

import pytest
from starter import ROOT


@pytest.mark.parametrize("held", ["Stack", "std::vector<Stack>", "std::array<Stack, 2>", "std::map<int, Stack>"])
def test_saving_a_struct_that_does_not_list_its_members_names_the_cure(held):
    source = f"""
        #include "GameServer/Ecs/SaveReader.h"
        #include "GameServer/Ecs/SaveWriter.h"
        struct Stack {{ int count = 0; }};
        void Copy(tickroom::SaveReader& reader, tickroom::SaveWriter& writer, {held}& held) {{
            reader.Read(held);
            writer.Write(held);
        }}"""
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", f"-I{ROOT}", "-xc++", "-"]
    said = subprocess.run(command, input=source, capture_output=True, text=True, check=False).stderr
    errors = [line for line in said.splitlines() if "error:" in line]
    assert len(errors) == 1, said
    assert "kSavedMembers" in errors[0]
