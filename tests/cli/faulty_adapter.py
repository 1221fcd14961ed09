"""A standalone adapter for permute and flip. The first argument selects its failure mode."""

import json
import os
import subprocess
import sys
import time

MODE = sys.argv[1]
GREETING = {
    "protocol": 1,
    "library": "faulty<&\x01",
    "ops": ["permute", "flip"],
    "asks": ["describe"],
}


def run_case(case):
    shape = case["shape"]
    for op in case["ops"]:
        axes = op.get("axes", [op.get("axis")])
        if not all(-len(shape) <= axis < len(shape) for axis in axes):
            return {"status": "rejected"}
        if op["op"] == "flip":
            if MODE == "unsupported":
                return {"status": "unsupported"}
            if op["axis"] < 0:
                inject_failure()
        elif sorted(axis % len(shape) for axis in axes) != list(range(len(shape))):
            return {"status": "rejected"}
        elif MODE != "wrong":
            shape = [shape[axis] for axis in axes]
    return {"status": "ok", "shape": shape}


def inject_failure():
    if MODE == "crash":
        print("injected crash", file=sys.stderr, flush=True)
        os.abort()
    if MODE == "exit":
        sys.exit(0)
    if MODE == "hang":
        time.sleep(1000)
    if MODE == "wrong_id":
        print(json.dumps({"id": -5, "status": "rejected"}), flush=True)
    if MODE == "text_id":
        print(json.dumps({"id": str(case["id"]), "status": "rejected"}), flush=True)
    if MODE == "invalid_json":
        print(f'{{"id": {case["id"]}, "status": "ok", "shape": [nan]}}', flush=True)
        raise LookupError
    if MODE == "malformed":
        print(json.dumps({"id": case["id"], "status": "ok", "shape": "none"}), flush=True)
        raise LookupError
    while MODE in ("endless_line", "endless_log"):
        print("x" * 60000, end="" if MODE == "endless_line" else "\n")


if len(sys.argv) > 2:  # Starts a child process, and records both pids.
    child = subprocess.Popen(["sleep", "1000"])
    with open(sys.argv[2], "a") as pid_file:
        print(os.getpid(), child.pid, file=pid_file)
if MODE == "noise":
    print("Loading...\n{}\n[1]\n")
if MODE == "no_newline":
    print("Loading...", end="")
print(json.dumps(GREETING | {"layout_only": True}), flush=True)
for count, line in enumerate(sys.stdin):
    case = json.loads(line)
    if MODE == "always_crash" or (MODE == "crash_after_300" and count == 300):
        os.abort()
    if MODE == "noise":
        sys.stdout.buffer.write(b'{"progress": 1}\n\xff\xfe\n')
        print("warning " * 50, file=sys.stderr)
    if MODE == "slow":
        time.sleep(0.02)
    if MODE == "very_slow":
        time.sleep(3)
    try:
        reply = (
            {"status": "error", "message": "injected error"} if MODE == "error" else run_case(case)
        )
    except LookupError:
        continue
    print(json.dumps(reply | {"id": case["id"]}), end="\r\n", flush=True)
if MODE == "abort_at_exit":
    print("1 byte leaked", file=sys.stderr, flush=True)
    os.abort()
