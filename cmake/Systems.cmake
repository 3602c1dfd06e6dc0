# Registers the systems of kernels/systems, and writes the lists that the engine includes.

set(THRONG_GENERATED ${PROJECT_BINARY_DIR}/generated)

# Compiles a kernel for each pass in the PassList named LIST, which HEADER defines.
function(throng_cuda_module list header)
  if(THRONG_CUDA)
    set(source ${THRONG_GENERATED}/${list}.cu)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@header@"
#include "kernels/backend/cuda/module.hpp"
template struct throng::CudaModule<throng::@list@>;
]])
    set_property(GLOBAL APPEND PROPERTY THRONG_CUDA_MODULES ${source})
  endif()
endfunction()

function(throng_append property text)
  set_property(GLOBAL APPEND_STRING PROPERTY ${property} "${text}")
endfunction()

# Compiles a behaviour's file with the program, through the same code as src/behaviour does at run time.
function(throng_build_in header name type)
  file(STRINGS ${PROJECT_SOURCE_DIR}/${header} has_passes REGEX "using +${type}Passes *=")
  set(passes "PassList<>")
  if(has_passes)
    set(passes ${type}Passes)
  endif()
  set(source ${THRONG_GENERATED}/behaviours/${name})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/built_in_behaviour.cpp.in ${source}.cpp @ONLY)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/built_in_behaviour.cpp.in ${source}.cu @ONLY)
  set_property(GLOBAL APPEND PROPERTY THRONG_BEHAVIOUR_SOURCES ${source}.cpp)
  set_property(GLOBAL APPEND PROPERTY THRONG_BEHAVIOUR_KERNELS ${source}.cu)
  throng_append(THRONG_BEHAVIOUR_DECLARATIONS "BuiltInBehaviour built_in_${name}();\n")
  throng_append(THRONG_BEHAVIOUR_LIST "built_in_${name}(), ")
endfunction()

# Adds the folder kernels/systems/NAME. For the name long_range, it holds:
#   long_range.hpp        LongRangeSystem; see kernels/core/system.hpp
#   law.hpp               its law, unless that is in long_range.hpp
#   passes.hpp            LongRangePasses, if it has any
#   compile/              optional: sources of the module `compile`, which make its tables from a scenario
#   runtime/runtime.cpp   kLongRangeRuntime, in the module `runtime`, which owns its arrays and launches its passes
# A folder without a runtime holds a behaviour of the user's own, which is then loaded from the start.
function(throng_system name)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  set(type "")
  string(REPLACE "_" ";" words ${name})
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 first)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${first} first)
    string(APPEND type ${first}${rest})
  endforeach()

  set(header kernels/systems/${name}/${name}.hpp)
  if(NOT EXISTS ${folder}/runtime/runtime.cpp)
    throng_build_in(${header} ${name} ${type})
    return()
  endif()
  throng_append(THRONG_SYSTEM_INCLUDES "#include \"${header}\"\n")
  set_property(GLOBAL APPEND PROPERTY THRONG_SYSTEM_TYPES ${type}System)
  if(EXISTS ${folder}/law.hpp)
    throng_append(THRONG_LAW_INCLUDES "#include \"kernels/systems/${name}/law.hpp\"\n")
  endif()
  if(EXISTS ${folder}/passes.hpp)
    throng_cuda_module(${type}Passes kernels/systems/${name}/passes.hpp)
  endif()

  foreach(module compile runtime)
    file(GLOB ${module}_sources CONFIGURE_DEPENDS ${folder}/${module}/*.cpp)
  endforeach()
  set_property(GLOBAL APPEND PROPERTY THRONG_COMPILE_SOURCES ${compile_sources})
  set_property(GLOBAL APPEND PROPERTY THRONG_RUNTIME_SOURCES ${runtime_sources})
  throng_append(THRONG_RUNTIME_DECLARATIONS "extern const RuntimeKind k${type}Runtime;\n")
  throng_append(THRONG_RUNTIME_LIST "&k${type}Runtime, ")
endfunction()

# Writes kernels/system_list.hpp, kernels/law_list.hpp, runtime/runtime_list.hpp and behaviour/built_in_list.hpp.
function(throng_write_system_lists)
  foreach(list SYSTEM_INCLUDES SYSTEM_TYPES LAW_INCLUDES RUNTIME_DECLARATIONS RUNTIME_LIST BEHAVIOUR_DECLARATIONS
               BEHAVIOUR_LIST)
    get_property(${list} GLOBAL PROPERTY THRONG_${list})
  endforeach()
  list(JOIN SYSTEM_TYPES ", " SYSTEM_TYPES)
  file(CONFIGURE OUTPUT ${THRONG_GENERATED}/kernels/system_list.hpp @ONLY CONTENT [[
#pragma once
@SYSTEM_INCLUDES@
namespace throng {
using Systems = SystemList<@SYSTEM_TYPES@>;
}
]])
  file(CONFIGURE OUTPUT ${THRONG_GENERATED}/kernels/law_list.hpp @ONLY CONTENT "#pragma once\n@LAW_INCLUDES@")
  file(CONFIGURE OUTPUT ${THRONG_GENERATED}/runtime/runtime_list.hpp @ONLY CONTENT [[
#pragma once
#include <array>
#include "runtime/system_runtime.hpp"
namespace throng {
@RUNTIME_DECLARATIONS@
inline constexpr std::array kSystemRuntimes = {@RUNTIME_LIST@};
}
]])
  file(CONFIGURE OUTPUT ${THRONG_GENERATED}/behaviour/built_in_list.hpp @ONLY CONTENT [[
#pragma once
#include "kernels/behaviour/code.hpp"
namespace throng {
@BEHAVIOUR_DECLARATIONS@
inline std::vector<BuiltInBehaviour> built_in_behaviours() { return {@BEHAVIOUR_LIST@}; }
}
]])
endfunction()
