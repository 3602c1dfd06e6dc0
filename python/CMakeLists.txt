# The module throng._core. It also holds the `throng` command, so that a wheel has the kernels only once.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(throng_python NB_SUPPRESS_WARNINGS bindings/core.cpp)
target_link_libraries(throng_python PRIVATE throng_api throng_app)
target_link_options(throng_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${CMAKE_CURRENT_BINARY_DIR}/throng)
set_target_properties(throng_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
install(TARGETS throng_python LIBRARY DESTINATION throng COMPONENT python EXCLUDE_FROM_ALL)

# The build folder has a whole package too, for PYTHONPATH.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/throng throng/*.py throng/*.pyi)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/throng/${source} ${package}/${source} SYMBOLIC)
endforeach()
