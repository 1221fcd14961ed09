import importlib.util
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from examples import PAGES, ROOT, find_blocks, find_files

EXAMPLES = Path(os.environ["EXAMPLES"])
PATHS = [Path(os.environ["STRIDEWISE"]).parent, Path(sys.executable).parent, os.environ["PATH"]]
ENVIRONMENT = os.environ | {"PATH": ":".join(map(str, PATHS))}
EACH_PAGE = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize("name", [name for name, _ in find_files() if name.endswith(".cpp")])
def test_program_succeeds(name):
    assert subprocess.call(EXAMPLES / Path(name).stem, stdin=subprocess.DEVNULL) == 0


@EACH_PAGE
def test_command_output_matches_page(page, tmp_path):
    """In the page, three dots stand for any text."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True, copy_function=os.symlink)
    for block in find_blocks(page, "console"):
        for command, expected_output in re.findall(
            r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE
        ):
            if not re.match(r"(echo .* \| )?stridewise ", command):
                continue
            process = subprocess.run(
                command, shell=True, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
            )
            pattern = ".*".join(map(re.escape, expected_output.split("...")))
            assert re.fullmatch(pattern, process.stdout, re.DOTALL), process.stdout + process.stderr


@EACH_PAGE
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        anchors = [re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings]
        assert not anchor or anchor in anchors, f"{path}#{anchor}"


def read_findings(library):
    """The signatures, code and actual result of each row of docs/findings.md for `library`."""
    page = (ROOT / "docs" / "findings.md").read_text()
    for row in re.findall(rf"^\| {library} (.*)", page, re.MULTILINE):
        signatures, code, actual, *_ = row.split("|")
        yield re.findall(r"`(\w+:[\w:+]+)`", signatures), code.strip(" `"), actual.strip(" `")


@pytest.mark.parametrize(
    ("library", "name"),
    [
        ("NumPy", "numpy"),
        ("PyTorch", "torch"),
        ("JAX", "jax"),
        ("MLX", "mlx"),
        ("xtensor", "xtensor"),
    ],
)
def test_findings_match_known_failures_with_a_case(library, name):
    lines = (ROOT / "src" / "adapters" / "known" / f"{name}.jsonl").read_text().splitlines()
    entries = [json.loads(line) for line in lines if line.startswith("{")]
    # A failure of the whole process is a symptom of the other entries.
    expected = [
        entry["signature"]
        for entry in entries
        if "case" in entry and not entry["signature"].startswith("subject:")
    ]
    actual = [signature for signatures, *_ in read_findings(library) for signature in signatures]
    assert sorted(actual) == sorted(expected)


@pytest.mark.parametrize(
    ("library", "module", "imports"),
    [
        ("NumPy", "numpy", "import numpy as np"),
        ("PyTorch", "torch", "import torch"),
        ("JAX", "jax", "import jax.numpy as jnp"),
        ("MLX", "mlx", "import mlx.core as mx"),
    ],
)
def test_finding_reproduces(library, module, imports):
    if not importlib.util.find_spec(module):
        pytest.skip(f"`./dev setup {module}` installs it")
    for _, code, documented in read_findings(library):
        *statements, expression = code.split("; ")
        program = "\n".join([imports, *statements, f"print({expression})"])
        process = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        if process.returncode < 0:
            assert documented == signal.Signals(-process.returncode).name
        elif process.returncode > 0:
            assert process.stderr.splitlines()[-1].startswith(documented)
        else:
            assert process.stdout.strip() == documented
