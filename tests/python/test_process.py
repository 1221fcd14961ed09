"""Behaviour that needs a separate process: exit, signals, resource limits and fork()."""

import subprocess
import sys

import pytest

PRELUDE = """
import os, random, resource, signal, threading, time
import numpy as np, stridewise as sw
from numpy.lib.stride_tricks import as_strided
a = np.ones((512, 512), "f4"); b = a.copy()
strides = [random.Random(i).randrange(1 << 50, 1 << 51) for i in range(60)]
byte = np.zeros(1, "u1")
hard_pair = as_strided(byte, (2,) * 60, strides), as_strided(byte, (2,), (sum(strides) // 2,))[1:]
class SlowExport:
    def __dlpack__(self, **options):
        time.sleep(0.001)
        return a.__dlpack__(**options)
"""


def run_program(source):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + source], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    "call",
    [
        "sw.copyto(b, a.T)",
        "sw.copyto(b, a.T, threads=2)",
        "sw.copyto(b, SlowExport())",
        "sw.shares_memory(*hard_pair, max_steps=2**40)",
    ],
)
def test_exits_while_a_daemon_thread_is_in_a_call(call):
    assert (
        run_program(f"""
class SlowExit:
    def __del__(self, sleep=time.sleep, write=os.write):
        sleep(0.3)
        write(1, b"finalized")
import sys; sys.modules["slow_exit"] = SlowExit()
def call_forever():
    while True: {call}
threading.Thread(target=call_forever, daemon=True).start()
time.sleep(0.1)
""")
        == "finalized"
    )


@pytest.mark.parametrize(
    "call",
    [
        "sw.shares_memory(*hard_pair, max_steps=2**40)",
        "sw.Layout((2,) * 60, strides).find_index(sum(strides) // 2, max_steps=2**40)",
    ],
)
def test_sigint_interrupts_a_search(call):
    assert (
        run_program(f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try: {call}
except KeyboardInterrupt: print("interrupted")
""")
        == "interrupted\n"
    )


def test_a_failed_allocation_is_a_memory_error():
    assert (
        run_program("""
large = np.zeros((8192, 8192), "u1"); large[0, 1] = 1
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (4 << 20),) * 2)
try: sw.copyto(large, large.T)
except MemoryError: print(large[0, 1], large[1, 0])
""")
        == "1 0\n"
    )


def test_copies_on_a_64_kib_stack():
    assert (
        run_program("""
source = np.arange(3001 * 3003, dtype="i4").reshape(3001, 3003).T
results = []
threading.stack_size(64 << 10)
thread = threading.Thread(target=lambda: results.append(sw.ascontiguousarray(source)))
thread.start(); thread.join()
print(np.array_equal(results[0], source))
""")
        == "True\n"
    )
