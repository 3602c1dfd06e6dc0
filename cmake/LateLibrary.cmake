# throng_late_library(TARGET HEADER file MACRO word SONAME file NEEDED_BY words PACKAGES words)
#
# Makes a static library that stands in for a shared C library, and loads it at the first call to one of its functions.
# So the program starts on a computer that lacks the library, and such a call throws std::runtime_error there.
# It forwards each function that HEADER declares on a line that starts with MACRO.
function(throng_late_library target)
  cmake_parse_arguments(PARSE_ARGV 1 late "" "HEADER;MACRO;SONAME;NEEDED_BY;PACKAGES" "")
  file(READ ${late_HEADER} header)
  string(REGEX MATCHALL "\n${late_MACRO} [^;\n]*" prototypes "${header}")
  list(FILTER prototypes EXCLUDE REGEX "[ (](Vk[A-Z]|PFN_vk)") # declared only after Vulkan's header
  set(functions "")
  foreach(prototype IN LISTS prototypes)
    string(REGEX MATCH "${late_MACRO} (.*[ *]([A-Za-z0-9_]+) ?\\((.*)\\))" matched "${prototype}")
    set(signature "${CMAKE_MATCH_1}")
    set(name "${CMAKE_MATCH_2}")
    string(REGEX REPLACE "^void$|[^,]*[ *]" "" arguments "${CMAKE_MATCH_3}")
    string(APPEND functions "${signature} {\n"
                            "  static const auto function = reinterpret_cast<decltype(&${name})>(find(\"${name}\"));\n"
                            "  return function(${arguments});\n}\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/late/${target}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/late_library.cpp.in ${source} @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${late_HEADER})
  add_library(${target} STATIC ${source})
  cmake_path(GET late_HEADER PARENT_PATH folder)
  cmake_path(GET folder PARENT_PATH include_root)
  target_include_directories(${target} SYSTEM PUBLIC ${include_root})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  # Hidden, so that other libraries find the real functions.
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
endfunction()
