#include "render/mesa.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "render/surface.hpp"

namespace spillway::render {
namespace {

constexpr std::array kMesaLibraries = {"libGLX_mesa.so.0", "libEGL_mesa.so.0"};
bool software_is_preferred = false;

bool is_loaded(const char* library) { return dlopen(library, RTLD_LAZY | RTLD_NOLOAD) != nullptr; }

std::vector<std::filesystem::path> system_mesa_libraries() {
  std::vector<std::filesystem::path> folders = {"/usr/lib/x86_64-linux-gnu", "/usr/lib64",
                                                "/usr/lib"};
  if (const char* chosen = std::getenv("SPILLWAY_SYSTEM_MESA")) folders = {chosen};
  std::vector<std::filesystem::path> found;
  for (const std::filesystem::path& folder : folders) {
    for (const char* library : kMesaLibraries) {
      if (std::error_code ignored; exists(folder / library, ignored))
        found.push_back(folder / library);
    }
    if (!found.empty()) break;
  }
  return found;
}

// OpenGL's dispatcher asks for Mesa by name, and gets the library of that name that is loaded.
bool load_libraries(const std::vector<std::filesystem::path>& libraries) {
  return std::ranges::all_of(
      libraries, [](const auto& library) { return dlopen(library.c_str(), RTLD_NOW) != nullptr; });
}

// Where Spillway's own Mesa announces itself. A relative path starts at the folder of libEGL.
std::string own_vendor_folder() {
  Dl_info egl{};
  dladdr(reinterpret_cast<void*>(eglGetDisplay), &egl);
  return std::filesystem::path(egl.dli_fname).parent_path() / SPILLWAY_MESA_VENDOR_DIR;
}

void ignore_other_vendors() {
  setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
  const std::string files =
      own_vendor_folder() + "/50_mesa.json:/usr/share/glvnd/egl_vendor.d/50_mesa.json";
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", files.c_str(), 1);
}

// Every Mesa maps the same index file of the user's shader cache into memory, and sets its size.
// Versions differ in that size, so a program that starts with the system's Mesa can shorten the
// file while Spillway's Mesa reads it. The reader then crashes with SIGBUS.
void leave_shader_cache_alone() { setenv("MESA_SHADER_CACHE_DISABLE", "true", 1); }

// A driver cannot be unloaded, and a broken one may crash or hang, so a child process tries it.
bool works_in_a_child(const std::vector<std::filesystem::path>& libraries,
                      const std::function<void()>& open_surface) {
  const pid_t child = fork();
  if (child == 0) {
    constexpr unsigned kMostSeconds = 20;
    alarm(kMostSeconds);
    prctl(PR_SET_DUMPABLE, 0);  // no core file
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    ignore_other_vendors();  // NVIDIA's driver, which this process may be using, does not survive
                             // fork
    try {
      if (!load_libraries(libraries)) _exit(1);
      open_surface();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

void choose_mesa(const std::function<void()>& open_surface) {
  const std::string folders =
      "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:" + own_vendor_folder();
  setenv("__EGL_VENDOR_LIBRARY_DIRS", folders.c_str(), 0);
  if (software_is_preferred || std::ranges::any_of(kMesaLibraries, is_loaded)) return;
  const std::vector<std::filesystem::path> libraries = system_mesa_libraries();
  if (!libraries.empty() && works_in_a_child(libraries, open_surface)) {
    (void)load_libraries(libraries);
  } else {
    leave_shader_cache_alone();
  }
}

void prefer_software() {
  software_is_preferred = true;
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  leave_shader_cache_alone();
  ignore_other_vendors();
}

}  // namespace spillway::render
