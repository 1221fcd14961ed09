"""Runs the manual's Python examples under pytest, which also runs the tests in them."""

import re
import subprocess
import sys
from pathlib import Path

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"


def test_examples(tmp_path):
    text = "".join((DOCS_DIRECTORY / name).read_text() for name in ["python.md", "checking.md"])
    # A block that starts with a file name is an adapter program, which tests/docs runs.
    examples = re.findall(r"^```python\n(?!# \w+\.py\n)(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(examples) >= 4
    for number, example in enumerate(examples):
        (tmp_path / f"test_example_{number}.py").write_text(example)
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=True)
