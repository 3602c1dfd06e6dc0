// The window and its loop.
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include "app/commands.hpp"
#include "app/resume.hpp"
#include "app/signals.hpp"
#include "scenario/shipped.hpp"
#include "ui/shell/interface.hpp"
#include "ui/shell/plan_scene.hpp"

namespace throng {
namespace {

/// A GeoJSON file on the command line is a plan, whose level `--set` chooses.
bool is_model(const fs::path& file) { return is_building_file(file) && !ui::is_plan(file); }

bool is_on_wayland() {
#ifdef GLFW_PLATFORM_WAYLAND
  return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
  // Before 3.4, GLFW is built for one of the two.
  return std::string_view(glfwGetVersionString()).find("X11") == std::string_view::npos;
#endif
}

/// GLFW, OpenGL and Dear ImGui, set up for one window.
class Window {
 public:
  explicit Window(const Options& options, bool visible = true) : chosen_scale_(options.ui_scale) {
    if (glfwInit() == GLFW_FALSE) {
      fail("there is no display to open a window on; `throng run` needs none");
    }
    glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
    // The desktop finds its entry, and so the icon, by these.
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "throng");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "throng");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "throng");
#endif
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    const glm::ivec2 size =
        options.window_size.empty() ? usual_size() : parse_size(options.window_size, "--window");
    handle = glfwCreateWindow(size.x, size.y, "Throng", nullptr, nullptr);
    if (handle == nullptr) {
      fail("no window with OpenGL 4.3 could be opened");
    }
    glfwMakeContextCurrent(handle);
    gladLoadGL(glfwGetProcAddress);
    set_callbacks();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(handle, true);
    ImGui_ImplOpenGL3_Init("#version 330");
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
  }

  [[nodiscard]] glm::ivec2 pixels() const {
    glm::ivec2 size(0);
    glfwGetFramebufferSize(handle, &size.x, &size.y);
    return size;
  }

  [[nodiscard]] bool is_visible() const {
    return pixels().x > 0 && pixels().y > 0 && glfwGetWindowAttrib(handle, GLFW_ICONIFIED) == 0;
  }

  /// Call it before each frame: on Wayland, a window learns its scale only once it is on a screen.
  void follow_scale() {
    float content = 1;
    glfwGetWindowContentScale(handle, &content, nullptr);
    if (std::exchange(content_scale_, content) == content) {
      return;
    }
    // Wayland scales the window itself, and asks only for more pixels.
    const float density = is_on_wayland() ? content : 1;
    ui::apply_theme(chosen_scale_ > 0 ? chosen_scale_ : content / density, density);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();  // the next frame makes them again, with the new font
  }

  /// A swap that waits for a screen that is blanked, or for a window that is covered, takes a second on X11 and
  /// for ever on Wayland. So a recording never waits, nor does anything on Wayland, where no frame can tear.
  /// Returns the shortest time from one frame to the next, in seconds.
  double set_pace(bool recording) {
    const bool waits = !recording && !is_on_wayland();
    if (std::exchange(waits_for_screen_, waits) != waits) {
      glfwSwapInterval(waits ? 1 : 0);
    }
    constexpr int kFastest = 144;  // 1/s
    GLFWmonitor* monitor = is_on_wayland() && !recording ? glfwGetPrimaryMonitor() : nullptr;
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    return 1.0 / (mode != nullptr ? std::clamp(mode->refreshRate, 60, kFastest) : kFastest);
  }

  [[nodiscard]] Json describe() const {
    glm::ivec2 size(0);
    glfwGetWindowSize(handle, &size.x, &size.y);
    return {{"size", {size.x, size.y}},
            {"pixels", {pixels().x, pixels().y}},
            {"font_pixels", ImGui::GetIO().Fonts->Fonts[0]->FontSize}};
  }

  /// From any thread.
  static void wake() {
    has_news = true;
    glfwPostEmptyEvent();
  }

  /// Returns false if no input and no `wake` came in that time. GLFW's own wait also ends for events that mean
  /// nothing here, such as the one that follows each swap on Wayland.
  static bool wait_for_news(double seconds) {
    const Stopwatch clock;
    glfwPollEvents();
    for (double left = seconds; !has_news && left > 0; left = seconds - clock.seconds()) {
      glfwWaitEventsTimeout(left);
    }
    return has_news.exchange(false);
  }

  GLFWwindow* handle = nullptr;

 private:
  [[noreturn]] static void fail(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw std::runtime_error(what + (cause != nullptr ? std::string(" (") + cause + ")" : ""));
  }

  static glm::ivec2 usual_size() {
    constexpr glm::vec2 kSmallest(1366, 768);
    glm::ivec2 screen(kSmallest);
    float scale = 1;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
      glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.x, &screen.y);
      glfwGetMonitorContentScale(monitor, &scale, nullptr);
    }
    const glm::vec2 size = glm::min(glm::vec2(screen), glm::max(glm::vec2(screen * 5 / 6), scale * kSmallest));
    // On Wayland, GLFW measures a screen in pixels, but a window in units that the desktop scales.
    // Nor does it know how much the panels take.
    return is_on_wayland() ? glm::min(size, glm::vec2(screen * 9 / 10)) / scale : size;
  }

  static ui::Interface* interface_of(GLFWwindow* window) {
    return static_cast<ui::Interface*>(glfwGetWindowUserPointer(window));
  }

  /// Before ImGui's, which passes events on to them.
  void set_callbacks() const {
    constexpr auto kNote = [](GLFWwindow* /*window*/, auto... /*details*/) { has_news = true; };
    glfwSetCursorPosCallback(handle, kNote);
    glfwSetCursorEnterCallback(handle, kNote);
    glfwSetMouseButtonCallback(handle, kNote);
    glfwSetScrollCallback(handle, kNote);
    glfwSetCharCallback(handle, kNote);
    glfwSetWindowFocusCallback(handle, kNote);
    glfwSetWindowRefreshCallback(handle, kNote);
    glfwSetFramebufferSizeCallback(handle, kNote);
    glfwSetKeyCallback(handle, [](GLFWwindow* window, int key, int code, int action, int modifiers) {
      has_news = true;
      // Shortcuts go by the letter on the key, wherever the layout puts it.
      const char* name = glfwGetKeyName(key, code);
      if (action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_RIGHT)) {
        interface_of(window)->press(
            name != nullptr && *name >= 'a' && *name <= 'z' ? GLFW_KEY_A + (*name - 'a') : key, modifiers);
      }
    });
    glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** paths) {
      has_news = true;
      interface_of(window)->drop({paths, paths + count});
    });
    glfwSetWindowCloseCallback(handle, [](GLFWwindow* window) {
      has_news = true;
      interface_of(window)->ask_to_quit();
    });
  }

  static inline std::atomic<bool> has_news = false;
  float chosen_scale_;  ///< 0 to follow the desktop
  float content_scale_ = 0;
  std::optional<bool> waits_for_screen_;
};

void open_first_scene(ui::Interface& interface, const Options& options) {
  Session& session = interface.workspace.session;
  std::vector<Edit> edits = options.edits();
  if (!options.resume.empty()) {
    const Snapshot snapshot = Snapshot::load(options.resume);
    edits = edits_not_yet_had(edits, snapshot);
    if (options.steps) {
      edits.push_back({"duration", static_cast<double>(snapshot.clock.step + *options.steps) *
                                       snapshot.scenario.settings().time_step});
    }
    session.open([snapshot, edits](const BackendChoice& backend) {
      Timeline timeline(snapshot, backend);
      std::ranges::for_each(edits, [&](const Edit& edit) { timeline.edit(edit); });
      return timeline;
    });
    return;
  }
  if (is_model(options.scenario)) {
    interface.drop({options.scenario});
    return;
  }
  if (ui::is_plan(options.scenario)) {
    interface.open_plan(options.scenario, edits);
    return;
  }
  session.open([name = options.scenario, edits, steps = options.steps](const BackendChoice& backend) {
    const Scenario scenario = open_scenario(name.empty() ? kDefaultScene : name, edits);
    return Timeline(
        steps ? scenario.edited({{"duration", static_cast<double>(*steps) * scenario.settings().time_step}})
              : scenario,
        backend);
  });
}

/// Since version 1.87 Dear ImGui takes about one key a frame, and keeps the rest waiting.
bool has_waiting_input() {
#if IMGUI_VERSION_NUM >= 18700
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
  return false;
#endif
}

void draw_frame(Window& window, ui::Interface& interface, ui::FrameTimes& times) {
  window.follow_scale();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  const Stopwatch laying_out;
  interface.show(times);
  times.layout = glm::mix(times.layout, 1000 * laying_out.seconds(), 0.1);
  ImGui::Render();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, window.pixels().x, window.pixels().y);
  glClearColor(0.07F, 0.078F, 0.094F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace

std::string describe_display() {
  const Window window({}, false);
  return "drawn by " + gl::renderer_name();
}

int open_window(const Options& given) {
  Options options = given;
  if (fs::is_regular_file(options.scenario) && Snapshot::is_one(options.scenario)) {
    options.resume = std::exchange(options.scenario, "");
  }
  // What is wrong on the command line is refused there.
  options.check_fps(0);
  const bool is_plan = ui::is_plan(options.scenario);
  if (!options.scenario.empty() && !is_model(options.scenario)) {
    refuse_overwriting(is_plan ? ui::scene_for_plan(options.scenario, options.edits())
                               : open_scenario(options.scenario, options.edits()),
                       {options.resume}, {options.ui_report, options.video});
  }
  static_cast<void>(options.backend.make());
  const ui::Launch launch{options.backend,
                          !options.no_interop,
                          !options.paused && !is_plan,
                          {options.frames, options.video, parse_size(options.size, "--size"), options.fps}};

  Window window(options);
  ui::Interface interface(launch, Window::wake);
  glfwSetWindowUserPointer(window.handle, &interface);
  open_first_scene(interface, options);
  catch_interrupts();

  constexpr double kIdleSeconds = 0.25;
  constexpr int kFramesToSettle = 3;  // ImGui lays some things out a frame late
  int frames_left = kFramesToSettle;
  ui::FrameTimes times;
  std::string title;
  for (uint64_t frame = 0; !interface.quitting(); ++frame) {
    const Stopwatch waiting;
    const bool has_news = Window::wait_for_news(frames_left > 0 ? 0 : kIdleSeconds);
    frames_left = has_news ? kFramesToSettle : std::max(frames_left - 1, 0);
    const Stopwatch drawing;
    interface.receive();
    if (is_interrupted()) {
      if (!interface.interrupt()) {
        std::_Exit(1);
      }
      return 1;
    }
    frames_left = interface.is_waiting() ? kFramesToSettle : frames_left;
    if (!window.is_visible()) {
      frames_left = 0;
      continue;
    }
    const double shortest_frame = window.set_pace(interface.is_recording());
    try {
      draw_frame(window, interface, times);
    } catch (const std::exception&) {
      static_cast<void>(interface.interrupt());  // it keeps unsaved work for the next start
      throw;
    }
    frames_left = has_waiting_input() ? kFramesToSettle : frames_left;
    glFinish();
    const Stopwatch swapping;
    times.drawing = glm::mix(times.drawing, 1000 * drawing.seconds(), 0.1);
    glfwSwapBuffers(window.handle);
    glFinish();
    times.swap = glm::mix(times.swap, 1000 * swapping.seconds(), 0.1);
    if (interface.title() != title) {
      title = interface.title();
      glfwSetWindowTitle(window.handle, title.c_str());
    }
    if (!options.ui_report.empty()) {
      Json report = interface.describe();
      report["window"] = window.describe();
      report["frame"] = frame;
      report["input_waiting"] = has_waiting_input();
      report["frame_ms"] = times.drawing;
      report["layout_ms"] = times.layout;
      report["swap_ms"] = times.swap;
      write_file(options.ui_report, format_json(report));
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(shortest_frame - waiting.seconds()));
  }
  return 0;
}

}  // namespace throng
