import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*arguments, cwd=None, status=0, **environment):
    """The standard output of a command, which must exit with `status`."""
    process = subprocess.run(
        [str(word) for word in arguments],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert process.returncode == status, (
        f"{process.args}\n{process.stdout[-6000:]}\n{process.stderr[-6000:]}"
    )
    return process.stdout


def cmake_build(source, build, *options):
    run(
        "cmake",
        "-G",
        "Ninja",
        "-S",
        source,
        "-B",
        build,
        "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON",
        *options,
    )
    run("cmake", "--build", build)
    return build


def get_clang_options():
    return ["--toolchain", ROOT / "cmake" / "clang.cmake"]


def get_gcc_option():
    """Makes Clang use the standard library of `g++`."""
    return f"--gcc-install-dir={Path(run('g++', '-print-libgcc-file-name').strip()).parent}"


def disable_packages(*packages):
    """Options under which requiring one of these packages is an error."""
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


def find_example(language, substring):
    """The one block in `language` that contains `substring`, from the pages on linking."""
    names = ["linking.md", "c-api.md", "interop.md"]
    text = "".join((ROOT / "docs" / name).read_text() for name in names)
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    (block,) = (block for block in blocks if substring in block)
    return block
