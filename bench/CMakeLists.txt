# Each directory is one suite: its programs, and a run.py that bench/run.py calls.
add_subdirectory(copy)
add_subdirectory(layout)
