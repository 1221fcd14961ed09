"""The libraries, from CMake projects, pkg-config and the Debian package."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from tools import ROOT, cmake_build, disable_packages, find_example, get_gcc_option, run

FIND = "find_package(stridewise 0.1 REQUIRED)"
NO_ORACLE_OR_TESTS = disable_packages(
    "Boost",
    "nlohmann_json",
    "CLI11",
    "xtensor",
    "Eigen3",
    "GTest",
    "TBB",
    "rapidcheck",
    "benchmark",
    "Python",
)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(find_example("cmake", FIND))
    (tmp_path / "example.cpp").write_text(find_example("cpp", "transposed"))
    (tmp_path / "example.c").write_text(find_example("c", "main"))
    return tmp_path


def edit_cmake_lists(project, old, new):
    path = project / "CMakeLists.txt"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def build_and_run(project, *options):
    return run(cmake_build(project, project / "build", *NO_ORACLE_OR_TESTS, *options) / "example")


def test_find_package(prefix, project):
    build_and_run(project, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-fno-exceptions")


def test_dlpack_example(prefix, project):
    (project / "example.cpp").write_text(find_example("cpp", "to_dlpack"))
    build_and_run(project, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_a_project_with_no_cxx(prefix, project):
    edit_cmake_lists(project, "example CXX", "example C")
    edit_cmake_lists(project, "example.cpp", "example.c")
    assert build_and_run(project, f"-DCMAKE_PREFIX_PATH={prefix}") == "cbafed\n"


def test_every_c_function_is_exported(shared, project):
    shutil.copy(ROOT / "tests" / "c_api" / "c_api_test.c", project / "example.c")
    edit_cmake_lists(project, "example CXX", "example C")
    edit_cmake_lists(project, "example.cpp", "example.c")
    build_and_run(project, f"-DCMAKE_PREFIX_PATH={shared}", *disable_packages("hwy"))


def test_reference_component(prefix, project):
    edit_cmake_lists(project, "REQUIRED", "REQUIRED COMPONENTS reference")
    edit_cmake_lists(project, "stridewise::stridewise", "stridewise::reference")
    (project / "example.cpp").write_text(
        "#include <stridewise/reference/layout.hpp>\n"
        "int main() { return stridewise::reference::Layout::row_major({-1}).has_value(); }\n"
    )
    build_and_run(project, f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.mark.parametrize("requirement", ["0.2 REQUIRED", "0.1 REQUIRED COMPONENTS nonesuch"])
def test_missing_version_or_component_is_not_found(static, project, requirement):
    edit_cmake_lists(project, "0.1 REQUIRED", requirement)
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={static}", cwd=project, status=1)


def test_fetch_content(repository, project):
    edit_cmake_lists(project, FIND, find_example("cmake", "FetchContent"))
    build_and_run(project, f"-DSTRIDEWISE_URL={repository.as_uri()}")


def test_add_subdirectory(repository, project):
    (project / "stridewise").symlink_to(repository)
    edit_cmake_lists(project, FIND, "enable_testing()\nadd_subdirectory(stridewise)")
    build_and_run(project, "-DBUILD_SHARED_LIBS=ON")
    assert "Total Tests: 0" in run("ctest", "-N", cwd=project / "build")
    run("cmake", "--install", "build", "--prefix", "installed", cwd=project)
    assert not (project / "installed").exists()


def test_pkg_config(prefix, project):
    (file,) = prefix.rglob("stridewise.pc")
    run("sh", "-ec", find_example("sh", "pkg-config"), cwd=project, PKG_CONFIG_PATH=file.parent)
    run(project / "example", LD_LIBRARY_PATH=file.parents[1])
    assert run(project / "example_c", LD_LIBRARY_PATH=file.parents[1]) == "cbafed\n"


@pytest.mark.parametrize("compiler", ["g++ -fno-exceptions", f"clang++-22 {get_gcc_option()}"])
def test_headers_are_self_contained(static, compiler):
    def compile_header(header):
        warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
        source = ["-include", header, "-x", "c++", os.devnull]
        run(
            *compiler.split(),
            "-std=c++23",
            "-fsyntax-only",
            *warnings,
            f"-I{static}/include",
            *source,
        )

    headers = [path for path in (static / "include").rglob("*") if path.is_file()]
    assert len(headers) == len(list((ROOT / "include").rglob("*.h*")))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_header, headers))


@pytest.mark.parametrize("standard", ["c99", "c11", "c23"])
@pytest.mark.parametrize("header", ["stridewise.h", "stridewise/dlpack.h"])
def test_a_c_header_compiles(static, standard, header):
    options = [f"-std={standard}", "-fsyntax-only", "-Wall", "-Wpedantic", "-Werror"]
    run("gcc", *options, f"-I{static}/include", "-include", header, "-x", "c", os.devnull)


def test_only_the_public_api_is_exported(shared):
    """Each name in an exported symbol's qualified name must occur in a public header."""
    headers = "".join(path.read_text() for path in (shared / "include").rglob("*.h*"))
    public = set(re.findall(r"\w+", re.sub(r"//.*", "", headers)))
    libraries = list(shared.rglob("libstridewise*.so"))
    assert len(libraries) == 7
    for library in libraries:
        assert re.search(r"SONAME +\S+\.so\.\d+\.\d+\n", run("objdump", "-p", library))
        for symbol in run("nm", "-DCj", "--defined-only", library).splitlines():
            name = re.sub(r"^(vtable|typeinfo( name)?) for |\[abi:\w+\]", "", symbol)
            name = re.split(r"[(<]", name)[0]
            assert "stridewise" in name, symbol
            assert set(re.findall(r"\w+", name)) <= public, symbol


def test_the_kit(prefix, tmp_path):
    source = shutil.copytree(Path(__file__).parent / "kit", tmp_path / "kit")
    options = [
        f"-DCMAKE_PREFIX_PATH={prefix}",
        *disable_packages("Boost", "nlohmann_json", "CLI11"),
    ]
    build = cmake_build(source, tmp_path / "build", *options)
    assert "[  PASSED  ] 2 tests" in run(build / "grid_test")
    check = [prefix / "bin" / "stridewise", "check", "--json", "--cases", "2000", "--"]
    assert json.loads(run(*check, build / "grid_adapter"))["cases"] == 2000


def test_the_command_checks_the_users_numpy(prefix, user_python, tmp_path):
    known = prefix / "share" / "stridewise" / "known" / "numpy.jsonl"
    check = [prefix / "bin" / "stridewise", "check", "numpy", "--known", known, "--json"]
    report = json.loads(run(*check, "--cases", "5000", cwd=tmp_path, PATH=user_python.parent))
    assert (report["library"], report["cases"]) == ("numpy", 5000)


@pytest.mark.parametrize("kind", ["static", "shared"])
def test_the_debian_package(kind, shared_build, project, debian_runtime):
    run(
        "cpack", "-B", project, cwd=shared_build if kind == "shared" else ROOT / "build" / "release"
    )
    (package,) = project.glob("stridewise_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libdlpack-dev" in depends
    assert "libhwy1" in depends
    run("dpkg-deb", "--extract", package, project / "root")
    usr = project / "root" / "usr"
    assert "The Stridewise authors" in (usr / "share/doc/stridewise/copyright").read_text()
    assert "Highway" in (usr / "share/doc/stridewise/licenses/NOTICE.md").read_text()

    command = usr / "bin" / "stridewise"
    run(command, "check", "stridewise", "--cases", "200", **debian_runtime)
    assert "xtensor" in run(usr / "libexec/stridewise/xtensor_adapter", **debian_runtime)
    run(command, "explain", "(2,", status=2, **debian_runtime)
    build_and_run(project, f"-DCMAKE_PREFIX_PATH={usr}")
    if kind == "shared":
        (library,) = usr.rglob("libstridewise.so")
        run(
            "gcc",
            "example.c",
            f"-I{usr}/include",
            library,
            f"-Wl,-rpath,{library.parent}",
            cwd=project,
        )
        assert run(project / "a.out", **debian_runtime) == "cbafed\n"
