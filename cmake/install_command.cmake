# stridewise_install_command(<bin directory> <data directory> <component>)
# The command finds its adapters from its own path, in ../libexec/stridewise.
function(stridewise_install_command bin data component)
  cmake_path(REPLACE_FILENAME bin libexec/stridewise OUTPUT_VARIABLE adapters)
  install(TARGETS stridewise_command DESTINATION ${bin} COMPONENT ${component})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/adapters/python/ DESTINATION ${adapters} COMPONENT ${component}
          FILES_MATCHING PATTERN *_adapter.py PATTERN __pycache__ EXCLUDE)
  foreach(adapter xtensor_adapter eigen_adapter)
    if(TARGET ${adapter})
      install(TARGETS ${adapter} DESTINATION ${adapters} COMPONENT ${component} OPTIONAL)
    endif()
  endforeach()
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/adapters/known DESTINATION ${data} COMPONENT ${component})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${data} COMPONENT ${component}
          FILES_MATCHING PATTERN *.schema.json)
endfunction()
