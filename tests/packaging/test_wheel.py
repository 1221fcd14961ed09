"""The Python package, installed into new environments."""

import json
import re
from pathlib import Path

import pytest
from tools import ROOT, run

RUNTIMES = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def create_environment(directory, *to_install):
    run("python3", "-m", "venv", directory)
    run(
        directory / "bin" / "pip", "install", "-r", ROOT / "requirements" / "numpy.txt", *to_install
    )
    return directory


@pytest.fixture(scope="module")
def installed(repository, user_python, tmp_path_factory):
    """From a wheel that was built from a git URL."""
    directory = tmp_path_factory.mktemp("wheel")
    run(user_python, "-m", "pip", "wheel", "--no-deps", f"git+{repository.as_uri()}", cwd=directory)
    (wheel,) = directory.glob("stridewise-*.whl")
    return create_environment(
        directory / "environment", wheel, "-r", ROOT / "requirements" / "test.txt"
    )


def find_package_directory(directory):
    (package,) = directory.glob("lib/*/site-packages/stridewise")
    return package


def test_the_packages_own_tests_pass(installed, repository, debian_runtime):
    tests = repository / "tests" / "python"
    run(installed / "bin" / "pytest", "-q", tests, cwd=installed, **debian_runtime)


def test_wheel_has_license_and_notices(installed):
    (licenses,) = installed.glob("lib/*/site-packages/stridewise-*.dist-info/licenses")
    assert "The Stridewise authors" in (licenses / "LICENSE").read_text()
    notice = (licenses / "licenses" / "NOTICE.md").read_text()
    for row in re.findall(r"^\| (?!Library).*", notice, re.MULTILINE):
        for name in row.split(" | ")[2].split(" with "):
            assert (licenses / "licenses" / f"{name}.txt").is_file()
    bundled = {
        path.name.split(".")[0] for path in (find_package_directory(installed) / "lib").iterdir()
    }
    assert bundled == {"libhwy"}
    assert "Highway" in notice


def test_wheel_needs_only_c_and_cxx_runtimes(installed):
    package = find_package_directory(installed)
    for program in *package.glob("_core*.so"), package / "bin" / "stridewise":
        found = dict(re.findall(r"(\S+) => (\S+)", run("ldd", program)))
        assert any("hwy" in name for name in found)
        for name, path in found.items():
            assert RUNTIMES.match(name) or Path(path).resolve().is_relative_to(package), path


def test_the_command_checks_its_own_environment(installed, debian_runtime):
    known = find_package_directory(installed) / "share" / "known" / "numpy.jsonl"
    check = [installed / "bin" / "stridewise", "check", "numpy", "--known", known, "--json"]
    report = json.loads(run(*check, "--cases", "5000", cwd=installed, PATH="", **debian_runtime))
    assert (report["library"], report["cases"]) == ("numpy", 5000)


def test_wheel_has_type_annotations(installed, tmp_path):
    (tmp_path / "user.py").write_text(
        "import stridewise.testing\n"
        "size: int = stridewise.Layout((2, 3))[::2, None, ...].permute(2, 1, 0).size\n"
        "stridewise.copyto(next(stridewise.testing.awkward_views()), b'', threads=2)\n"
        "wrong: str = stridewise.Layout(()).shape\n"
    )
    mypy = ["mypy", "--strict", "--python-executable", installed / "bin" / "python"]
    errors = re.findall(r"user\.py:(\d+): error", run(*mypy, "user.py", cwd=tmp_path, status=1))
    assert errors == ["4"]
    run(*mypy, "-m", "stridewise._core", "-m", "stridewise.testing", cwd=tmp_path)


def test_pip_install_from_a_checkout(repository, tmp_path):
    # The wheel has shown the optimized build.
    unoptimized = "--config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0"
    programs = create_environment(tmp_path, unoptimized, repository) / "bin"
    version = run(programs / "python", "-c", "import stridewise; print(stridewise.__version__)")
    assert version.strip() in run(programs / "stridewise", "--version")
