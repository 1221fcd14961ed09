add_subdirectory(harness)

stridewise_add_fuzz_target(chain)
