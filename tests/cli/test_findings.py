"""What counts as a finding, and that the options do not change it."""

import subprocess
import sys

import pytest
from command import check, get_signatures, make_faulty_command, make_numpy_command


@pytest.mark.parametrize("line", ["x", "x.copy('F')", "x.copy().reshape(x.shape[::-1])"])
def test_read_must_be_contiguous_and_of_the_views_shape(line):
    status, report = check("--cases", 500, *make_numpy_command(read=line))
    assert (status, get_signatures(report["findings"])) == (1, ["read:wrong:result_layout"])


@pytest.mark.parametrize("line", ["np.ascontiguousarray(x)", "x.flatten()"])
def test_read_may_flatten(line):
    assert check("--cases", 500, *make_numpy_command(read=line))[0] == 0


def test_read_may_return_an_array_without_flags():
    line = "type('Array', (), dict(itemsize=x.itemsize, shape=x.shape, reshape=x.reshape))()"
    assert check("--cases", 200, *make_numpy_command(read=line))[0] == 0


def test_an_unexpected_exception_is_a_shrunk_finding(tmp_path):
    command = make_numpy_command(permute="x.transpose(axes) if x.ndim < 3 else throw(KeyError(7))")
    status, report = check("--cases", 500, *command)
    [finding] = report["findings"]
    assert (status, finding["signature"], report["errors"]) == (1, "permute:exception", [])
    assert finding["case"]["shape"] == [1, 1, 1]
    process = subprocess.run([sys.executable, "-c", finding["snippet"]], capture_output=True)
    assert b"KeyError: 7" in process.stderr
    options = ["--cases", 500, "--known", tmp_path / "known.jsonl"]
    assert check(*options, "--update-known", *command)[0] == check(*options, *command)[0] == 0


def test_an_exception_may_mean_unsupported():
    line = "x.transpose(axes) if x.ndim < 3 else throw(NotImplementedError())"
    status, report = check("--cases", 500, *make_numpy_command(permute=line))
    assert status == 0 and report["ops"][0]["unsupported"] > 0


@pytest.mark.parametrize("line", ["x.transpose(axis)", "x.transposed(axes)", "x.transpose("])
def test_a_typo_in_a_line_is_an_error_of_the_adapter(line):
    status, report = check("--cases", 200, *make_numpy_command(permute=line))
    assert (status, report["findings"]) == (2, [])


def test_an_abort_at_exit_is_a_finding(tmp_path):
    status, report = check("--cases", 100, *make_faulty_command("abort_at_exit"))
    [finding] = report["findings"]
    assert (status, finding["signature"]) == (1, "subject:crash:at_exit")
    assert "1 byte leaked" in finding["actual"]["message"]
    options = ["--cases", 100, "--known", tmp_path / "known.jsonl"]
    assert check(*options, "--update-known", *make_faulty_command("abort_at_exit"))[0] == 0
    assert check(*options, *make_faulty_command("abort_at_exit"))[0] == 0


@pytest.mark.parametrize("mode", ["wrong", "crash"])
def test_the_report_is_the_same_for_any_job_count(mode, tmp_path):
    reports = []
    for job_count in (1, 2, 5):
        reports.append(check("--cases", 1500, "--jobs", job_count, *make_faulty_command(mode))[1])
        del reports[-1]["seconds"]
    assert reports[0]["findings"] and reports[0] == reports[1] == reports[2]


def test_jobs_is_the_number_of_processes(tmp_path):
    assert (
        check("--cases", 2000, "--jobs", 3, *make_faulty_command("correct", tmp_path / "pids"))[0]
        == 0
    )
    assert len((tmp_path / "pids").read_text().splitlines()) == 3


def test_ops_and_asks_select_the_cases():
    assert check("--cases", 300, "--ops", "flip", *make_faulty_command("wrong"))[0] == 0
    assert check("--cases", 300, "--ops", "FLIP, permute", *make_faulty_command("wrong"))[0] == 1
    status, report = check("--cases", 300, "--ops", "slice", "--asks", "copy", "stridewise")
    assert status == 0 and [row["name"] for row in report["ops"]] == ["slice"]
    assert [(row["name"], row["run"]) for row in report["asks"]] == [("copy", 300)]


def test_core_cases_cover_every_operation_and_query():
    core_count = check("--cases", 1, "stridewise")[1]["coverage"]["core"]
    report = check("--cases", core_count, "stridewise")[1]
    assert report["coverage"]["core_run"] == core_count < 200
    assert all(row["run"] > row["refused"] for row in report["ops"] + report["asks"])
    assert 0 < report["coverage"]["deterministic_fraction"] < 0.1
    assert check("--cases", 50_000, "stridewise")[1]["coverage"]["deterministic_fraction"] == 1


def test_a_default_run_that_does_not_finish_the_core_is_an_error():
    status, report = check("--jobs", 1, *make_faulty_command("very_slow"))
    assert status == 2 and "core cases ran in the default" in report["errors"][0]
