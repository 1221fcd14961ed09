import json
import os
import pty
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from command import ENVIRONMENT, PROGRAM, check, get_signatures, make_case, make_faulty_command, run


def assert_all_exited(pid_file):
    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
        except (FileNotFoundError, ProcessLookupError):
            return False

    deadline = time.monotonic() + 30
    while any(map(is_running, pid_file.read_text().split())):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("mode", ["correct", "noise", "no_newline"])
def test_correct_adapter_passes(mode, tmp_path):
    status, report = check("--cases", 2000, *make_faulty_command(mode, tmp_path / "pids"))
    assert (status, report["cases"], report["findings"]) == (0, 2000, [])
    assert all(0 < counts["refused"] < counts["run"] for counts in report["ops"])
    assert_all_exited(tmp_path / "pids")


@pytest.mark.parametrize(
    ("mode", "kind", "message"),
    [
        ("crash", "crash", "injected crash"),
        ("exit", "crash", "exited with status 0"),
        ("hang", "timeout", "sent no message"),
        ("endless_log", "timeout", "sent no message"),
    ],
)
def test_fatal_failure_is_shrunk_and_run_continues(mode, kind, message, tmp_path):
    status, report = check(
        "--cases", 600, "--timeout", 0.5, *make_faulty_command(mode, tmp_path / "pids")
    )
    [finding] = report["findings"]
    assert (status, finding["kind"]) == (1, kind)
    assert finding["signature"] == f"flip:{kind}:negative_axes"
    assert finding["case"]["ops"] == [{"op": "flip", "axis": -1}]
    assert message in finding["actual"]["message"]
    assert report["cases"] > 300 and report["cases"] + report["skipped"] == 600
    assert_all_exited(tmp_path / "pids")


def test_unreproducible_crash_is_intermittent():
    status, report = check("--cases", 500, *make_faulty_command("crash_after_300"))
    assert (status, get_signatures(report["findings"])) == (1, ["subject:crash:intermittent"])


@pytest.mark.parametrize(
    ("mode", "cause"),
    [
        ("endless_line", "more than 64 MiB"),
        ("wrong_id", "the reply has id -5"),
        ("text_id", "id must be an integer"),
        ("invalid_json", "invalid JSON"),
        ("malformed", "shape must be a list"),
        ("error", "injected error"),
        ("always_crash", "crashed or timed out on every case"),
        ("unsupported", "flip is declared, but all"),
    ],
)
def test_adapter_error_is_not_a_finding(mode, cause, tmp_path):
    status, report = check(
        "--cases", 300, "--timeout", 100, *make_faulty_command(mode, tmp_path / "pids")
    )
    assert (status, report["findings"]) == (2, [])
    assert cause in "\n".join(report["errors"])
    assert_all_exited(tmp_path / "pids")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--", "no-such-program"], "not found"),
        (["--startup-timeout", 0.1, "--", "sleep", 1000], "before its greeting"),
        (
            ["--", "echo", '{"protocol":1,"ops":[],"asks":["read"],"itemsizes":[4],"lacks":["x"]}'],
            '"x"',
        ),
        ([], "name one bundled adapter"),
        (["tensorflow"], "numpy"),
        (["python3", "adapter.py"], "goes after --"),
        (["--case", 5, "--", "true"], "--case"),
        (["numpy", "--junit", ""], "is empty"),
        (["numpy", "--cases", "-1"], "--cases"),
        (["numpy", "--seconds", "nan"], "--seconds"),
        (["numpy", "--shard", "3/2"], "--shard"),
        (["numpy", "--jobs", "0"], "--jobs"),
        (["stridewise", "--ops", "slice,twist"], '"--ops" has the unknown name "twist"'),
        (["numpy", "--ops", "coalesce"], "does not support"),
        (["numpy", "--device", "cuda"], "only for torch"),
        (["--python", "python3", "--", "true"], "only for the bundled Python adapters"),
        (["numpy", "--replay", "-", "--shard", "1/2"], "excludes"),
        (["numpy", "--replay", "-", "--cases", "5"], "excludes"),
        (["numpy", "--known", "/no/such/file"], "cannot read"),
        (["numpy", "--junit", "/no/such/file"], "cannot write"),
    ],
)
def test_bad_usage(arguments, cause):
    process = run("check", *arguments)
    assert process.returncode == 2 and cause in process.stderr


def test_the_printed_command_replays_a_finding(tmp_path):
    _, report = check("--cases", 100, *make_faulty_command("wrong", tmp_path / "it's $(here)"))
    [finding] = report["findings"]
    process = subprocess.run(
        finding["replay"], shell=True, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert process.returncode == 1 and "Finding permute:wrong " in process.stdout
    assert os.listdir(tmp_path) == ["it's $(here)"]
    assert (
        check("--replay", "-", *make_faulty_command("correct"), stdin=json.dumps(report, indent=2))[
            0
        ]
        == 0
    )
    assert (
        check("--replay", "-", *make_faulty_command("correct"), stdin=make_case([2], ask="read"))[0]
        == 2
    )


def test_known_failures(tmp_path):
    known = tmp_path / "known.jsonl"
    options = ["--cases", 300, "--known", known]
    known.write_text("# Ours.\n")
    assert check(*options, *make_faulty_command("wrong"))[0] == 1
    assert check(*options, "--update-known", *make_faulty_command("wrong"))[0] == 0
    comment, entry = known.read_text().splitlines()
    annotated = json.dumps(json.loads(entry) | {"note": "filed"})
    known.write_bytes(f"\ufeff{comment}\r\n\r\n {annotated}\r\n".encode())

    status, report = check(*options, "--seed", 9, "--update-known", *make_faulty_command("wrong"))
    assert (status, get_signatures(report["known"])) == (0, ["permute:wrong"])
    assert known.read_text().startswith("# Ours.\n") and "filed" in known.read_text()

    status, report = check(*options, *make_faulty_command("crash"))
    assert (status, get_signatures(report["fixed"])) == (1, ["permute:wrong"])

    before = known.read_text()
    assert run("check", *options, "--update-known", *make_faulty_command("error")).returncode == 2
    assert known.read_text() == before

    known.write_text(before + "{oops\n")
    assert (
        f"{known}: line 4: invalid JSON"
        in run("check", *options, *make_faulty_command("correct")).stderr
    )


def test_update_preserves_comment_order(tmp_path):
    known = tmp_path / "known.jsonl"
    known.write_text('# One.\nview:wrong\n# Two.\n{"signature":"flip:crash","ticket":12}\n')
    assert (
        check("--cases", 300, "--known", known, "--update-known", *make_faulty_command("wrong"))[0]
        == 0
    )
    lines = known.read_text().splitlines()
    assert [json.loads(line)["signature"] if line[0] == "{" else line for line in lines] == [
        "# One.",
        "view:wrong",
        "# Two.",
        "flip:crash",
        "permute:wrong",
    ]
    assert json.loads(lines[3])["ticket"] == 12
    assert (
        run("check", "--known", known, "--junit", known, *make_faulty_command("correct")).returncode
        == 2
    )
    known.write_text(f"{known.read_text()}slice:wrong\n")
    status, report = check("--replay", known, *make_faulty_command("wrong"))
    assert (status, report["cases"], report["errors"]) == (1, 1, [])


@pytest.mark.parametrize("name", ["slcie:wrong", "slice:wrong:itemsize_", "slice:wrong:itemsize_0"])
def test_a_misspelt_signature_is_an_error(name, tmp_path):
    (tmp_path / "known").write_text(name)
    process = run(
        "check", "--cases", 10, "--known", tmp_path / "known", *make_faulty_command("correct")
    )
    assert (
        process.returncode == 2 and f'line 1: the known failure "{name}" is not' in process.stderr
    )


def make_python_command(**overrides):
    """The arguments for an adapter without operations. Each argument is a line of Python."""
    arguments = {"base": "lambda shape, data: data.reshape(shape)", "ops": "{}"}
    arguments |= {"describe": "lambda x, _: {'shape': x.shape}"} | overrides
    listed = ", ".join(f"{name}={line}" for name, line in arguments.items())
    lines = ["import numpy as np", "from stridewise_adapter import Adapter, Unsupported"]
    lines += [
        "def raise_unsupported(**_): raise Unsupported",
        f"Adapter('bases', '1', {listed}).serve()",
    ]
    return ["--", sys.executable, "-c", "\n".join(lines)]


def test_python_adapter_accepts_numpy_types():
    array_command = make_python_command(describe="lambda x, _: {'shape': np.array(x.shape, int)}")
    assert check("--cases", 100, *array_command)[0] == 0
    status, report = check(
        "--cases", 100, *make_python_command(describe="lambda x, _: {'shape': ...}")
    )
    assert (status, report["findings"]) == (2, [])
    assert "cannot be written as JSON" in report["errors"][0]


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"describe": "lambda x, _: {'shape': x.shape, 'ofset': 0}"}, "'ofset'"),
        ({"asks": "{'Read': 'x'}", "to_numpy": "np.int64"}, "to_numpy must return an array of"),
    ],
)
def test_python_adapter_bug_is_not_a_finding(overrides, cause):
    status, report = check("--cases", 100, *make_python_command(**overrides))
    assert (status, report["findings"]) == (2, []) and cause in report["errors"][0]


def test_writes_files_when_stdout_is_closed(tmp_path):
    arguments = [PROGRAM, "check", "stridewise", "--cases", "2000", "--junit", tmp_path / "j.xml"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert ElementTree.parse(tmp_path / "j.xml").find("testsuite").get("failures") == "0"


def test_always_unsupported_query_is_an_error():
    status, report = check("--cases", 300, *make_python_command(asks="{'read': raise_unsupported}"))
    assert status == 2 and "read is declared, but all" in report["errors"][0]


def test_a_wide_finding_is_replayed_as_wide():
    _, report = check("--wide", "--cases", 100, *make_faulty_command("wrong"))
    assert "--replay - --wide " in report["findings"][0]["replay"]


def test_junit_appends_to_stdout(tmp_path):
    log = tmp_path / "log"
    log.write_text("Earlier.\n")
    with log.open("a") as output:
        arguments = [PROGRAM, "check", "stridewise", "--cases", "100", "--junit", "/dev/stdout"]
        subprocess.run(arguments, stdout=output, check=True)
    earlier, xml = log.read_text().split("<?xml")
    assert earlier.startswith("Earlier.\n") and "0 new findings" in earlier and "<testsuite" in xml


def test_junit(tmp_path):
    assert (
        run(
            "check", "--cases", 300, "--junit", tmp_path / "j.xml", *make_faulty_command("wrong")
        ).returncode
        == 1
    )
    suite = ElementTree.parse(tmp_path / "j.xml").find("testsuite")
    assert suite.get("name") == "stridewise check faulty<&?"
    assert (suite.get("failures"), suite.get("tests")) == ("1", str(len(suite)))
    assert [test.get("name") for test in suite if test.find("failure") is not None] == [
        "permute:wrong"
    ]


def test_shards_split_one_run():
    def get_counts(*arguments):
        report = check("stridewise", "--cases", 3000, *arguments)[1]
        return [report["cases"], *(counts["run"] for counts in report["ops"])]

    shards = [get_counts("--shard", f"{index}/3") for index in (1, 2, 3)]
    assert [sum(column) for column in zip(*shards, strict=True)] == get_counts()
    assert get_counts("--shard", "0/3") == shards[2]


def test_limits_end_a_run():
    assert 0 < check("--seconds", 0.3, *make_faulty_command("slow"))[1]["cases"] < 100
    assert check("--seconds", 0.3, "--shard", f"0/{10**15}", "stridewise")[1]["cases"] == 1
    status, report = check("--max-findings", 1, *make_faulty_command("wrong"))
    assert status == 1 and report["cases"] < 100


def test_sigstop_does_not_cause_timeout(tmp_path):
    pid_file = tmp_path / "pids"
    arguments = [
        PROGRAM,
        "check",
        "--cases",
        "60",
        "--timeout",
        "2",
        *make_faulty_command("slow", pid_file),
    ]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while not pid_file.exists() or not pid_file.read_text():
            time.sleep(0.01)
        time.sleep(0.2)
        pids = (process.pid, int(pid_file.read_text().split()[0]))
        for number, pause in ((signal.SIGSTOP, 2.5), (signal.SIGCONT, 0)):
            for pid in pids:
                os.kill(pid, number)
            time.sleep(pause)
        assert process.wait() == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_prints_progress_and_report_on_interrupt(number, tmp_path):
    terminal, child_terminal = pty.openpty()
    arguments = [
        PROGRAM,
        "check",
        "--json",
        "--seconds",
        "1000",
        *make_faulty_command("slow", tmp_path / "pids"),
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=child_terminal) as process:
        assert b" cases, 0 new findings" in os.read(terminal, 1000)
        process.send_signal(number)
        report = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 130
    assert report["interrupted"] and report["cases"] > 0 and report["findings"] == []
    assert_all_exited(tmp_path / "pids")
