find_path(THRONG_BOOST_MATH boost/math/distributions/students_t.hpp REQUIRED) # headers only
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(geos REQUIRED IMPORTED_TARGET geos>=3.10)
pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

find_file(THRONG_FONT NAMES Inter-Regular.otf Inter-Regular.ttf DejaVuSans.ttf PATHS /usr/share/fonts NO_DEFAULT_PATH
          PATH_SUFFIXES opentype/inter truetype/inter inter truetype/dejavu REQUIRED)

# Only pictures and the window need EGL and GLFW, which bring in X11. A server may have none of them.
include(${CMAKE_CURRENT_LIST_DIR}/LateLibrary.cmake)
find_file(THRONG_EGL_HEADER EGL/egl.h REQUIRED)
throng_late_library(late_egl HEADER ${THRONG_EGL_HEADER} MACRO EGLAPI SONAME libEGL.so.1 NEEDED_BY "a picture"
                    PACKAGES "libegl1, with a GPU driver or libgl1-mesa-dri")
get_target_property(glfw_includes glfw INTERFACE_INCLUDE_DIRECTORIES)
find_file(THRONG_GLFW_HEADER GLFW/glfw3.h HINTS ${glfw_includes} REQUIRED)
throng_late_library(late_glfw HEADER ${THRONG_GLFW_HEADER} MACRO GLFWAPI SONAME libglfw.so.3 NEEDED_BY "the window"
                    PACKAGES "libglfw3 and libgl1, or use `throng run`, which opens no window")

# GLAD writes the OpenGL loader from the specification that it carries.
find_program(THRONG_GLAD glad REQUIRED)
set(glad_dir ${PROJECT_BINARY_DIR}/glad-4.3)
if(NOT EXISTS ${glad_dir}/src/gl.c)
  execute_process(COMMAND ${THRONG_GLAD} --quiet --reproducible --api gl:core=4.3 --extensions= --out-path ${glad_dir} c
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)

# Debian ships Dear ImGui's back ends as sources, in older releases among the examples.
set(imgui_places /usr/share/doc/libimgui-dev/examples/backends /usr/include/imgui/backends /usr/share/imgui/backends)
find_path(THRONG_IMGUI_BACKENDS imgui_impl_glfw.cpp PATHS ${imgui_places})
if(NOT THRONG_IMGUI_BACKENDS)
  # Slim system images leave out /usr/share/doc, so they are taken from the package itself.
  execute_process(COMMAND sh -c "apt-get download -qq libimgui-dev && dpkg-deb -x libimgui-dev_*.deb imgui-package"
                  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
  list(TRANSFORM imgui_places PREPEND ${PROJECT_BINARY_DIR}/imgui-package)
  find_path(THRONG_IMGUI_BACKENDS imgui_impl_glfw.cpp PATHS ${imgui_places} REQUIRED)
endif()
add_library(imgui_backends STATIC ${THRONG_IMGUI_BACKENDS}/imgui_impl_glfw.cpp ${THRONG_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp)
target_include_directories(imgui_backends SYSTEM PUBLIC ${imgui_INCLUDEDIR}/backends)
target_link_libraries(imgui_backends PUBLIC PkgConfig::imgui late_glfw ${CMAKE_DL_LIBS})
target_compile_definitions(imgui_backends PRIVATE IMGUI_IMPL_GLFW_DISABLE_X11) # late_glfw forwards no native calls
