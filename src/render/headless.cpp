#include "render/headless.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>

#include <array>
#include <stdexcept>

namespace throng {

HeadlessContext::HeadlessContext() {
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))) {
    query(devices.size(), devices.data(), &count);
  }
  for (EGLint device = 0; device < count; ++device) {
    if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[device], nullptr))) {
      return;
    }
  }
  throw std::runtime_error(
      "pictures need OpenGL 4.3 through EGL, and no device offers it: install a GPU driver or Mesa "
      "(libegl-mesa0 and libgl1-mesa-dri)");
}

bool HeadlessContext::open(void* display) {
  constexpr std::array kAttributes = {EGL_CONTEXT_MAJOR_VERSION,
                                      4,
                                      EGL_CONTEXT_MINOR_VERSION,
                                      3,
                                      EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                      EGL_NONE};
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
    return false;
  }
  display_ = display;
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
  return context_ != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE &&
         gladLoadGL(eglGetProcAddress) != 0;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace throng
