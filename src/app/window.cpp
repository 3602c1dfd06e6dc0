// The window and its loop.
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "app/commands.hpp"
#include "app/resume.hpp"
#include "scene/shipped.hpp"
#include "sim/fit_scene.hpp"
#include "ui/interface.hpp"

namespace throng {
namespace {

/// GLFW, OpenGL and Dear ImGui, set up for one window.
class Window {
 public:
  explicit Window(const Options& options, bool visible = true) {
    if (glfwInit() == GLFW_FALSE) {
      fail("there is no display to open a window on; `throng run` needs none");
    }
    glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "throng");  // which the desktop entry and its icon go by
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
    glfwSwapInterval(1);
    gladLoadGL(glfwGetProcAddress);
    set_callbacks();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    // Where the framebuffer is larger than the window, as on Wayland, the desktop has scaled already.
    float content = 1;
    glm::ivec2 units(1);
    glfwGetWindowContentScale(handle, &content, nullptr);
    glfwGetWindowSize(handle, &units.x, &units.y);
    const float density =
        static_cast<float>(std::max(pixels().x, 1)) / static_cast<float>(std::max(units.x, 1));
    ui::apply_theme(options.ui_scale > 0 ? options.ui_scale : content / density, density);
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

  GLFWwindow* handle = nullptr;

 private:
  [[noreturn]] static void fail(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw std::runtime_error(what + (cause != nullptr ? std::string(" (") + cause + ")" : ""));
  }

  static glm::ivec2 usual_size() {
    glm::ivec2 screen(1366, 768);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
      glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.x, &screen.y);
    }
    return glm::min(screen, glm::max(screen * 5 / 6, glm::ivec2(1366, 768)));
  }

  static ui::Interface* interface_of(GLFWwindow* window) {
    return static_cast<ui::Interface*>(glfwGetWindowUserPointer(window));
  }

  /// Before ImGui's, which passes events on to them.
  void set_callbacks() const {
    glfwSetKeyCallback(handle, [](GLFWwindow* window, int key, int code, int action, int modifiers) {
      // Shortcuts go by the letter on the key, wherever the layout puts it.
      const char* name = glfwGetKeyName(key, code);
      if (action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_RIGHT)) {
        interface_of(window)->press(
            name != nullptr && *name >= 'a' && *name <= 'z' ? GLFW_KEY_A + (*name - 'a') : key, modifiers);
      }
    });
    glfwSetDropCallback(handle, [](GLFWwindow* window, int /*count*/, const char** paths) {
      interface_of(window)->drop(paths[0]);
    });
    glfwSetWindowCloseCallback(handle, [](GLFWwindow* window) { interface_of(window)->ask_to_quit(); });
  }
};

void open_first_scene(Session& session, const Options& options) {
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
  // Drawing in software, not the step, limits the default scene where there is no graphics card.
  const uint64_t most = gl::is_software() ? 3500 : 32'000;
  session.open([name = options.scenario, edits, most, steps = options.steps](const BackendChoice& backend) {
    const Scenario scenario = name.empty()
                                  ? fit_scene(open_scenario(kDefaultScene), backend, most).edited(edits)
                                  : open_scenario(name, edits);
    return Timeline(
        steps ? scenario.edited({{"duration", static_cast<double>(*steps) * scenario.settings().time_step}})
              : scenario,
        backend);
  });
}

void draw_frame(const Window& window, ui::Interface& interface, ui::FrameTimes& times) {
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
  if (!options.scenario.empty()) {
    refuse_overwriting(open_scenario(options.scenario, options.edits()), {},
                       {options.ui_report, options.video});
  }
  static_cast<void>(options.backend.make());
  const ui::Launch launch{options.backend,
                          !options.no_interop,
                          !options.paused,
                          {options.frames, options.video, parse_size(options.size, "--size"), options.fps}};

  const Window window(options);
  ui::Interface interface(launch, glfwPostEmptyEvent);
  glfwSetWindowUserPointer(window.handle, &interface);
  open_first_scene(interface.workspace.session, options);

  constexpr double kIdleSeconds = 0.25;
  constexpr double kShortestFrame = 1.0 / 144;  // s, where no vertical sync sets the pace
  constexpr int kFramesToSettle = 3;            // ImGui lays some things out a frame late
  int frames_left = kFramesToSettle;
  ui::FrameTimes times;
  std::string title;
  for (uint64_t frame = 0; !interface.quitting(); ++frame) {
    const Stopwatch waiting;
    frames_left > 0 ? glfwPollEvents() : glfwWaitEventsTimeout(kIdleSeconds);
    frames_left =
        frames_left > 0 ? frames_left - 1 : (waiting.seconds() < 0.9 * kIdleSeconds ? kFramesToSettle : 0);
    const Stopwatch drawing;
    interface.receive();
    frames_left = interface.is_waiting_for_encoders() ? kFramesToSettle : frames_left;
    if (!window.is_visible()) {
      frames_left = 0;
      continue;
    }
    draw_frame(window, interface, times);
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
      report["frame"] = frame;
      report["frame_ms"] = times.drawing;
      report["layout_ms"] = times.layout;
      report["swap_ms"] = times.swap;
      write_file(options.ui_report, format_json(report));
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(kShortestFrame - waiting.seconds()));
  }
  return 0;
}

}  // namespace throng
