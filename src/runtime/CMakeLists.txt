throng_module(runtime)
get_property(systems GLOBAL PROPERTY THRONG_RUNTIME_SOURCES)
target_sources(throng_runtime PRIVATE ${systems})
target_link_libraries(throng_runtime PUBLIC throng_compile)

# A system's runtime holds its passes' code for the CPU, and is compiled by itself. Lint reads them all as one file.
if(NOT CMAKE_UNITY_BUILD)
  list(FILTER systems INCLUDE REGEX "/runtime.cpp$")
  set_source_files_properties(${systems} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${THRONG_SANITIZE}>>>:-O3>)
endif()
