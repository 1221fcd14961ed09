"""Fuzz targets that are built outside the project's own presets."""

import json
import re
import shutil
import subprocess
import zipfile

from tools import ROOT, cmake_build, get_clang_options, get_gcc_option, run


def test_the_oss_fuzz_contract(repository, tmp_path):
    run(
        repository / "fuzz" / "oss-fuzz" / "build.sh",
        CXX="clang++-22",
        CXXFLAGS=f"-fsanitize=address,fuzzer-no-link {get_gcc_option()}",
        LIB_FUZZING_ENGINE="-fsanitize=fuzzer",
        OUT=tmp_path / "built",
        WORK=tmp_path / "work",
    )
    shutil.rmtree(tmp_path / "work")
    out = (tmp_path / "built").rename(tmp_path / "out")
    for source in (ROOT / "fuzz" / "targets").glob("*.cpp"):
        program = out / f"fuzz_{source.stem}"
        with zipfile.ZipFile(f"{program}_seed_corpus.zip") as seeds:
            seeds.extractall(tmp_path / "seeds")
        run(program, "-runs=500", tmp_path / "seeds" / source.stem, cwd=tmp_path)
    run(out / "fuzz_expression", "-runs=1", f"-dict={out}/fuzz_expression.dict", cwd=tmp_path)
    assert re.search(rf"libhwy\S+ => {out}/lib/", run("ldd", out / "fuzz_copy"))


def test_a_fuzzer_for_a_users_library(static, tmp_path):
    """The CMake lines of docs/fuzzing.md, on a library whose flip does not update the offset."""
    source = tmp_path / "mylib"
    source.mkdir()
    (lines,) = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs" / "fuzzing.md").read_text(), re.S)
    preamble = ["cmake_minimum_required(VERSION 4.4)", "project(mylib CXX)"]
    text = "\n".join([*preamble, "add_library(mylib INTERFACE)", lines])
    (source / "CMakeLists.txt").write_text(text)
    grid = (ROOT / "tests" / "packaging" / "kit" / "grid.hpp").read_text()
    (source / "mylib_subject.hpp").write_text(f"{grid}using MyLib = Grid<false>;\n")
    known = source / "known.jsonl"
    known.write_text("")
    options = [f"-DCMAKE_PREFIX_PATH={static}", *get_clang_options()]
    build = cmake_build(source, tmp_path / "build", *options)

    fuzz = [build / "fuzz_mylib", "-seed=1", "-runs=2000"]
    found = subprocess.run(fuzz, cwd=tmp_path, capture_output=True, text=True)
    (line,) = re.findall(r'^\{"signature".*', found.stderr, re.M)
    (tmp_path / "case.jsonl").write_text(line)
    run("cmake", "--build", build, "--target", "fuzz_mylib_adapter")
    replay = ["--replay", tmp_path / "case.jsonl", "--known", known, "--update-known"]
    run(static / "bin" / "stridewise", "check", *replay, "--", build / "fuzz_mylib_adapter")
    assert json.loads(known.read_text())["signature"] == "flip:wrong"

    run("cmake", "--build", build)
    (crash,) = tmp_path.glob("crash-*")
    run(build / "fuzz_mylib", crash)
