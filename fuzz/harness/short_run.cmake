# A short fuzz run that is the same every time: it starts from the seeds, with a fixed random seed.
file(REMOVE_RECURSE ${corpus})
file(MAKE_DIRECTORY ${corpus})
execute_process(COMMAND ${fuzzer} -seed=1 -runs=${runs} -use_cmp=0 -reload=0 -verbosity=0
                        -artifact_prefix=${corpus}- ${corpus} ${seeds}
                COMMAND_ERROR_IS_FATAL ANY)
