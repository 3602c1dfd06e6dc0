// An OpenGL context with no display, through EGL.
#pragma once

namespace throng {

class HeadlessContext {
 public:
  /// Makes it current on the first device that works. Throws std::runtime_error if none does.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace throng
