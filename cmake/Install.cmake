# The program holds its shaders, font and scenes. The copies under share/ are for reading and editing.
include(GNUInstallDirs)
install(TARGETS throng)

install(TARGETS throng_library EXPORT Throng)
install(DIRECTORY include/throng TYPE INCLUDE)
install(EXPORT Throng NAMESPACE Throng:: FILE ThrongConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Throng)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ThrongConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ThrongConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Throng)

install(DIRECTORY configs docs shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/throng)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/throng)
install(FILES assets/throng.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES assets/throng.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Throng project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# apt installs these unless told not to. The libraries are loaded only for a picture or the window.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libglfw3 (>= ${glfw3_VERSION_MAJOR}.${glfw3_VERSION_MINOR}), libegl1, libgl1, libgl1-mesa-dri, ffmpeg, gdal-bin")
include(CPack)
