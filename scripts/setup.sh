# Shared by run, test and lint: installs what is missing and builds. Source it in the project's root.

# install_packages NAME...: Debian packages. Elsewhere, CMake will name what is missing.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local missing=() package sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_build_packages() {
  install_packages g++ cmake ninja-build pkgconf python3-glad fonts-inter ffmpeg gdal-bin \
    libassimp-dev libcli11-dev libegl-dev libfmt-dev libgeos-dev libgl-dev libglfw3-dev libglm-dev libimgui-dev libopengl-dev \
    libproj-dev libspng-dev libsqlite3-dev libstb-dev libzstd-dev nlohmann-json3-dev libegl-mesa0 libgl1-mesa-dri libglx-mesa0
  # Slim system images leave out /usr/share/doc, where Debian 12 keeps Dear ImGui's back ends.
  if command -v apt-get >/dev/null && [[ ! -d build/imgui-package ]] &&
    ! compgen -G '/usr/*/imgui/backends/*glfw.cpp' >/dev/null &&
    [[ ! -e /usr/share/doc/libimgui-dev/examples/backends/imgui_impl_glfw.cpp ]]; then
    mkdir -p build
    (cd build && apt-get download -qq libimgui-dev && dpkg-deb -x libimgui-dev_*.deb imgui-package) >&2
  fi
}

# Puts the Python tools of tests/requirements.txt on the PATH.
install_python_tools() {
  install_packages python3-venv
  if ! cmp -s tests/requirements.txt build/venv/requirements.txt; then
    python3 -m venv build/venv
    build/venv/bin/pip install -q --disable-pip-version-check -r tests/requirements.txt
    cp tests/requirements.txt build/venv/
  fi
  PATH=$PWD/build/venv/bin:$PATH
}

# configure FOLDER OPTION...
configure() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING --no-warn-unused-cli "${@:2}" >&2
}

# Code for the GPU at hand alone builds several times faster than code for all. With none at hand: Hopper's, and
# the PTX that any other compiles for itself.
gpu_option() {
  local gpu
  gpu=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1 | tr -d .) || true
  [[ $gpu =~ ^[0-9]+$ ]] && ((gpu >= 75)) || gpu='75-virtual;90-real'
  echo "-DCMAKE_CUDA_ARCHITECTURES=$gpu"
}

# build_sanitized TARGET...: in build/sanitized, for the CPU alone.
build_sanitized() {
  install_build_packages
  install_packages clang libclang-rt-dev libomp-dev llvm libgtest-dev libgmock-dev
  CC=clang CXX=clang++ configure build/sanitized -DTHRONG_CUDA=OFF -DTHRONG_SANITIZE=ON
  cmake --build build/sanitized --parallel "$(nproc)" --target "$@"
}
