# Finds a CUDA Toolkit that will do, and chooses the GPU architectures to compile for.
# Run as a script, it prints that Toolkit and the architectures for some cards, or nothing if there is none:
#   cmake -DCARDS="86;120" -P cmake/Cuda.cmake
cmake_minimum_required(VERSION 3.25)
set(THRONG_OLDEST_CUDA 12.4)

function(throng_cuda_version out nvcc)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" matched "${banner}")
  set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(throng_accept_nvcc accepted nvcc)
  throng_cuda_version(version ${nvcc})
  if(NOT version VERSION_GREATER_EQUAL THRONG_OLDEST_CUDA)
    set(${accepted} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets THRONG_NVCC, to a false value if no Toolkit will do. A compiler that the user names is the only one tried.
function(throng_find_nvcc)
  set(names nvcc)
  if(CMAKE_CUDA_COMPILER)
    set(names ${CMAKE_CUDA_COMPILER})
  elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    set(names $ENV{CUDACXX})
  endif()
  find_program(THRONG_NVCC ${names} HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin VALIDATOR throng_accept_nvcc)
endfunction()

# The value of CMAKE_CUDA_ARCHITECTURES for the compute capabilities in `cards`, or for every card if there are none.
#
# Machine code runs on cards of its own major version and no lower minor one. PTX runs on any card that is no older, but
# only under a driver as new as the Toolkit. So each card that the Toolkit knows gets machine code. PTX is for cards
# that are newer than the Toolkit, whose drivers are newer too.
function(throng_cuda_architectures out cards)
  execute_process(COMMAND ${THRONG_NVCC} --list-gpu-code OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  list(SORT known COMPARE NATURAL)
  set(chosen "")
  foreach(card IN LISTS cards)
    foreach(architecture IN LISTS known)
      if(architecture LESS_EQUAL card)
        set(nearest ${architecture})
      endif()
    endforeach()
    list(APPEND chosen ${nearest})
  endforeach()
  if(NOT cards)
    # The Jetson boards, 8.7 and 11.0, run no desktop card's machine code, and take the PTX of 86 and 90.
    foreach(architecture 75-real 80-real 86 90 100-real 120)
      string(REPLACE "-real" "" number ${architecture})
      if(number IN_LIST known)
        list(APPEND chosen ${architecture})
      endif()
    endforeach()
  endif()
  list(REMOVE_DUPLICATES chosen)
  list(SORT chosen COMPARE NATURAL)
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()

# Sets CMAKE_CUDA_HOST_COMPILER to an older GCC if the Toolkit refuses the default one, as CUDA 12.4 refuses GCC 14.
# `failure` gets what nvcc said if it works with none.
function(throng_choose_host_compiler failure)
  set(${failure} "" PARENT_SCOPE)
  if(CMAKE_CUDA_HOST_COMPILER OR DEFINED ENV{CUDAHOSTCXX} OR THRONG_NVCC_WORKS)
    return()
  endif()
  set(trial ${CMAKE_BINARY_DIR}/CMakeFiles/trial.cu)
  file(WRITE ${trial} "")
  set(compile ${THRONG_NVCC} -std=c++20 -c ${trial} -o ${trial}.o)
  execute_process(COMMAND ${compile} RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE complaint)
  foreach(version 15 14 13 12 11)
    find_program(gcc_${version} g++-${version} NO_CACHE)
    if(NOT status EQUAL 0 AND gcc_${version})
      execute_process(COMMAND ${compile} -ccbin ${gcc_${version}} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
      if(status EQUAL 0)
        set(CMAKE_CUDA_HOST_COMPILER ${gcc_${version}} CACHE FILEPATH "The compiler that nvcc gives host code to")
      endif()
    endif()
  endforeach()
  if(status EQUAL 0)
    set(THRONG_NVCC_WORKS TRUE CACHE INTERNAL "")
  else()
    set(${failure} "${THRONG_NVCC} compiles nothing with any GCC here; CUDA before 12.8 needs g++-13 or older:\n${complaint}"
        PARENT_SCOPE)
  endif()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  throng_find_nvcc()
  if(THRONG_NVCC)
    throng_cuda_version(version ${THRONG_NVCC})
    throng_cuda_architectures(architectures "${CARDS}")
    execute_process(COMMAND ${CMAKE_COMMAND} -E echo ${version} "${architectures}" ${THRONG_NVCC})
  endif()
endif()
