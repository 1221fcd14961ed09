"""Runs `./dev fuzz` on programs with injected bugs, and on one without."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

BUILD = Path(os.environ["BUILD"])
CAMPAIGN = [sys.executable, "-B", Path(__file__).parents[2] / "fuzz" / "tools" / "campaign.py"]
FAULTY_TARGET = BUILD / "tests" / "fuzz" / "faulty_target"
FAULTY_BACKEND = BUILD / "tests" / "fuzz" / "faulty_backend"


def run_campaign(state, *arguments):
    command = [*CAMPAIGN, "--state", state, "--jobs", "1", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=240)


def run_campaign_until(state, condition, *arguments, stop_signal=signal.SIGINT):
    """Polls `condition` instead of sleeping for a fixed time, which is flaky on a busy machine."""
    command = [*CAMPAIGN, "--state", state, "--jobs", "1", "--time", "4m", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not condition():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(stop_signal)
        return process.communicate()[0], process.returncode


def list_findings(state):
    return {path.parent.name[:-7]: path.parent for path in state.glob("*/findings/*/case.jsonl")}


def read_case(directory):
    return json.loads((directory / "case.jsonl").read_text())["case"]


def test_continues_after_crashes_and_minimizes_each(tmp_path):
    run_campaign_until(tmp_path, lambda: len(list_findings(tmp_path)) == 2, FAULTY_TARGET)
    run = run_campaign(tmp_path, FAULTY_TARGET, "--time", "1s")
    assert run.returncode == 1
    assert "2 failures in" in run.stdout
    assert "faulty_target: not: no shape has three axes" in run.stdout
    assert "faulty_target: heap-buffer-overflow at faulty_target.cpp:" in run.stdout
    overflow, mismatch = (directory for _, directory in sorted(list_findings(tmp_path).items()))
    assert read_case(mismatch)["shape"] == [2, 2, 2]
    assert "case: describe (2,2,2)" in (mismatch / "report.txt").read_text()
    assert len(read_case(overflow)["shape"]) == 4
    assert len((overflow / "input").read_bytes()) <= 3


def test_skips_known_and_already_found_failures(tmp_path):
    _, status = run_campaign_until(
        tmp_path, lambda: len(list_findings(tmp_path)) == 2, FAULTY_BACKEND
    )
    assert status == 1
    found = list_findings(tmp_path)
    assert sorted(found) == ["transpose-wrong", "unsqueeze-wrong"]

    known = tmp_path / "known.jsonl"
    known.write_text(
        "".join((directory / "case.jsonl").read_text() for directory in found.values())
    )
    run = run_campaign(tmp_path, FAULTY_BACKEND, "--time", "1s", "--known", known)
    assert (run.returncode, list_findings(tmp_path)) == (0, {})
    assert "now fixed or known: 2" in run.stderr
    assert len(list(tmp_path.glob("*/past/*/report.txt"))) == 2


def test_distinguishes_crashes_without_line_numbers(tmp_path):
    (tmp_path / "library.cpp").write_text("""
        void first(volatile int* p) { *p = 1; }
        void second(volatile int* p) { *p = 2; }
        extern "C" int LLVMFuzzerTestOneInput(const unsigned char* data, unsigned long size) {
          if (size > 1) (data[1] % 2 ? first : second)(nullptr);
          return 0;
        }""")
    program = tmp_path / "bare"
    flags = ["-fsanitize=fuzzer,address", "-o", program]
    subprocess.run(["clang++-22", tmp_path / "library.cpp", *flags], check=True)

    def both_are_found():
        return len(list(tmp_path.glob("state/*/findings/*/input"))) == 2

    output, _ = run_campaign_until(tmp_path / "state", both_are_found, program)
    assert "SEGV in first" in output and "SEGV in second" in output


def test_interrupt_keeps_inputs_of_running_jobs(tmp_path):
    in_flight = set()

    def has_new_corpus_inputs():
        for job, _, names in os.walk(tmp_path / "fuzz_chain" / "scratch"):
            if Path(job).name.startswith("C"):
                in_flight.update(names)
        return len(in_flight) >= 20

    chain = BUILD / "fuzz" / "fuzz_chain"
    output, status = run_campaign_until(
        tmp_path, has_new_corpus_inputs, chain, stop_signal=signal.SIGTERM
    )
    assert status == 0
    assert "No failures in" in output
    assert len(in_flight & set(os.listdir(tmp_path / "fuzz_chain" / "corpus"))) >= 10
    assert not list(tmp_path.glob("*/scratch/libFuzzerTemp*"))


def test_unreproducible_crash_is_not_marked_fixed(tmp_path):
    crashes = tmp_path / "fuzz_broadcast" / "crashes"
    crashes.mkdir(parents=True)
    (crashes / "crash-0").write_bytes(b"passes on replay")
    for _ in range(2):
        run = run_campaign(tmp_path, BUILD / "fuzz" / "fuzz_broadcast", "--time", "1s")
        assert run.returncode == 1 and "does not recur" in run.stdout
        [kept] = tmp_path.glob("*/findings/*/input")
        assert kept.read_bytes() == b"passes on replay"


def test_inputs_decode_identically_under_gcc_and_clang(tmp_path):
    replays = [build / "fuzz" / "stridewise_replay" for build in (BUILD, BUILD.parent / "release")]
    if not replays[1].exists():
        pytest.skip("it needs a build of the release preset")
    subprocess.run([replays[0], "seeds", "200", tmp_path], check=True)

    def get_decoded_inputs(replay, target):
        text = subprocess.check_output([replay, "show", target, tmp_path], stderr=subprocess.STDOUT)
        # Highway gives each compiler its own SIMD targets.
        return [line for line in text.splitlines() if not line.startswith((b"  target", b"  plan"))]

    for target in (BUILD / "fuzz" / "targets.txt").read_text().split():
        clang, gcc = (get_decoded_inputs(replay, target) for replay in replays)
        assert clang and clang == gcc, target


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--time", "soon"], "'soon' is not a time"),
        (["--jobs", "0"], "'0' is not a positive integer"),
        (["./no/such"], "such is not a program"),
        (["/bin/true"], "did not start as a fuzzer"),
        ([FAULTY_BACKEND, "--known", __file__], "test_campaign.py: line 1"),
    ],
)
def test_bad_usage(tmp_path, arguments, cause):
    run = run_campaign(tmp_path, *arguments)
    assert run.returncode == 2
    assert cause in run.stderr
