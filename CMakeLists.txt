cmake_minimum_required(VERSION 3.25)
project(throng VERSION 0.1.0 DESCRIPTION "Many crowds, simulated at once" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(THRONG_TESTS "Build the tests" ON)
option(THRONG_WERROR "Treat warnings as errors" OFF)

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(kernels)
foreach(module params scene sim output render verify app)
  add_subdirectory(src/${module})
endforeach()
