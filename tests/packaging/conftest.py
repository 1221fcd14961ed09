"""Builds and installs Stridewise outside the checkout. `./dev test packaging` runs these tests."""

import re
import shutil
from pathlib import Path

import pytest
from tools import ROOT, cmake_build, get_clang_options, run


@pytest.fixture(scope="package")
def repository(tmp_path_factory):
    """A git repository of the working tree, so that nothing ignored or already built can help."""
    copy = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (
        ["init", "-b", "main"],
        ["add", "."],
        ["commit", "--no-gpg-sign", "-m", "Copy"],
    ):
        run(*git, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="package")
def shared_build(repository, tmp_path_factory):
    """By Clang, and not optimized, which leaves the most symbols that could be exported."""
    options = [
        "-DBUILD_SHARED_LIBS=ON",
        "-DCMAKE_BUILD_TYPE=None",
        *get_clang_options(),
    ]
    return cmake_build(repository, tmp_path_factory.mktemp("shared"), *options)


def install_and_relocate(build, directory):
    run("cmake", "--install", build, "--prefix", directory / "first")
    return (directory / "first").rename(directory / "moved")


@pytest.fixture(scope="package")
def static(tmp_path_factory):
    return install_and_relocate(ROOT / "build" / "release", tmp_path_factory.mktemp("prefix"))


@pytest.fixture(scope="package")
def shared(shared_build, tmp_path_factory):
    return install_and_relocate(shared_build, tmp_path_factory.mktemp("prefix"))


@pytest.fixture(params=["static", "shared"])
def prefix(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="package")
def user_python(tmp_path_factory):
    """An environment with NumPy, and nothing of Stridewise."""
    directory = tmp_path_factory.mktemp("user")
    run("python3", "-m", "venv", directory)
    run(directory / "bin" / "pip", "install", "-r", ROOT / "requirements" / "numpy.txt")
    return directory / "bin" / "python"


@pytest.fixture(scope="package")
def debian_runtime(tmp_path_factory):
    """An environment in which programs load Debian's own libstdc++ and libgcc, not GCC 16's."""
    directory = tmp_path_factory.mktemp("runtime")
    files = run("dpkg-query", "--listfiles", "libstdc++6", "libgcc-s1")
    for name, pattern in (
        ("libstdc++.so.6", r"libstdc\+\+\.so\.6\.0\.30"),
        ("libgcc_s.so.1", r"libgcc_s\.so\.1"),
    ):
        (directory / name).symlink_to(Path(re.search(rf"^/\S+/{pattern}$", files, re.MULTILINE)[0]))
    environment = {"LD_LIBRARY_PATH": directory, "LD_BIND_NOW": 1}
    # A program that does need GCC 16's runtime must fail in it.
    (directory / "control.cpp").write_text(
        '#include <print>\nint main() { std::println("{}", 1); }'
    )
    run("g++", "-std=c++23", "control.cpp", "-o", "control", cwd=directory)
    run(directory / "control", status=1, **environment)
    return environment
