"""The command under signals, failing streams and resource limits."""

import json
import resource
import signal
import subprocess
import time
import xml.etree.ElementTree as ElementTree

import pytest
from command import ENVIRONMENT, PROGRAM, check, is_sanitized, make_case, make_faulty_command, run


def count_junit_errors(path):
    return int(ElementTree.parse(path).find("testsuite").get("errors"))


def wait_until_started(pid_file):
    while not pid_file.exists() or not pid_file.read_text():
        time.sleep(0.01)


def limit_memory(megabytes):
    if is_sanitized():
        pytest.skip("the sanitizer reserves terabytes of address space")
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


def test_a_failed_start_replaces_a_passing_junit_file(tmp_path):
    options = ["check", "--cases", 50, "--junit", tmp_path / "j.xml"]
    assert run(*options, "stridewise").returncode == count_junit_errors(tmp_path / "j.xml") == 0
    assert run(*options, "--", "false").returncode == 2
    assert count_junit_errors(tmp_path / "j.xml") == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_junit_shows_an_interrupted_run_as_an_error(number, tmp_path):
    options = ["--seconds", "1000", "--junit", tmp_path / "j.xml"]
    arguments = [PROGRAM, "check", *options, *make_faulty_command("slow", tmp_path / "pids")]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        wait_until_started(tmp_path / "pids")
        process.send_signal(number)
    assert count_junit_errors(tmp_path / "j.xml") == 1


def test_nohup_survives_a_hangup(tmp_path):
    arguments = [
        "nohup",
        PROGRAM,
        "check",
        "--cases",
        "40",
        *make_faulty_command("slow", tmp_path / "pids"),
    ]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        wait_until_started(tmp_path / "pids")
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["check", "tensorflow"], 2),
        (["check", "--cases", "50", *make_faulty_command("noise")], 0),
        (["eval"], 2),
    ],
)
def test_standard_error_may_be_unwritable(arguments, status):
    with open("/dev/full", "w") as full:
        process = subprocess.run(
            [PROGRAM, *arguments], input=b"{", stdout=subprocess.PIPE, stderr=full
        )
    assert process.returncode == status


def test_vectors_stops_at_a_write_error():
    with open("/dev/full", "w") as full:
        arguments = [PROGRAM, "vectors", "--cases", str(10**15)]
        process = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, timeout=100)
    assert process.returncode == 2 and b"cannot write" in process.stderr


def test_running_out_of_memory_is_an_error():
    process = subprocess.run(
        [PROGRAM, "eval"],
        input=make_case([1 << 25], ask="read").encode(),
        capture_output=True,
        preexec_fn=limit_memory(100),
    )
    assert process.returncode == 2 and b"out of memory" in process.stderr


@pytest.mark.parametrize(
    ("options", "mode", "status"),
    [(["--seconds", "1"], "correct", 0), (["--max-findings", "1"], "wrong", 1)],
)
def test_replay_streams_input_and_stops_at_limits(options, mode, status):
    line = make_case([2, 3], {"op": "permute", "axes": [1, 0]})
    with subprocess.Popen(["yes", line], stdout=subprocess.PIPE) as producer:
        arguments = [PROGRAM, "check", "--replay", "-", *options, *make_faulty_command(mode)]
        process = subprocess.run(arguments, stdin=producer.stdout, capture_output=True, timeout=100)
        producer.kill()
    assert process.returncode == status


def test_the_replay_command_has_the_timeout_and_needs_no_path():
    [finding] = check("--cases", 100, "--timeout", 7, *make_faulty_command("wrong"))[1]["findings"]
    assert "--timeout 7 " in finding["replay"]
    environment = ENVIRONMENT | {"PATH": "/usr/bin:/bin"}
    process = subprocess.run(finding["replay"], shell=True, env=environment, capture_output=True)
    assert process.returncode == 1


def test_known_cases_stop_at_the_time_limit(tmp_path):
    entry = {"signature": "permute:wrong", "case": json.loads(make_case([2]))}
    (tmp_path / "known").write_text(f"{json.dumps(entry)}\n" * 1000)
    report = check("--seconds", 1, "--known", tmp_path / "known", *make_faulty_command("slow"))[1]
    assert len(report["unchecked"]) > 900
