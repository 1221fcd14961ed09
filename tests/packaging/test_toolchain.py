import subprocess

import pytest
from tools import ROOT


@pytest.mark.parametrize(
    ("program", "version", "minimum"), [("g++", "12.2.0", "16"), ("cmake", "3.25.1", "4.4")]
)
def test_dev_names_a_tool_that_is_too_old(tmp_path, program, version, minimum):
    (tmp_path / program).write_text(f"#!/bin/sh\necho '{program} version {version}'\n")
    (tmp_path / program).chmod(0o755)
    command = ["bash", "-c", 'PATH=$0:$PATH "$1" run', tmp_path, ROOT / "dev"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 2
    assert f"needs {program} {minimum} or later on the PATH, but found {version}" in process.stderr
