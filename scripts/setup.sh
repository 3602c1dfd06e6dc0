# Shared by run, test and lint: installs what is missing and builds. Source it in the project's root.

# The one release of LLVM that Debian 12, Debian 13 and Ubuntu 24.04 all carry. Two releases' libomp cannot be installed at once.
llvm=19

# With no card to run on: Hopper's code, and PTX that any other card compiles for itself.
cardless_architectures='75-virtual;90-real'

# install_packages NAME...: packages of Debian or Ubuntu. Elsewhere, CMake will name what is missing.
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
    libboost-dev libcli11-dev libegl-dev libexif-dev libfmt-dev libgeos-dev libgl-dev libglfw3-dev libglm-dev libimgui-dev libmd-dev \
    libmeshoptimizer-dev libtinygltf-dev libopengl-dev libproj-dev libspng-dev libsqlite3-dev libstb-dev libzstd-dev nlohmann-json3-dev libegl-mesa0 libgl1-mesa-dri libglx-mesa0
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

# usable_cards LINES: of compute capabilities such as 8.6, those from Turing on, as in "86;120".
usable_cards() {
  LC_ALL=C awk '$1 >= 7.5 { printf "%s%.0f", separator, 10 * $1; separator = ";" }' <<<"$1"
}

# has_unnamed_card LINES: whether there is a card although nvidia-smi names none, as when it or the driver is missing.
# NVIDIA's PCI vendor is 0x10de, and class 0x03 holds the graphics cards.
has_unnamed_card() {
  local device
  [[ -z $1 ]] || return 1
  for device in "${THRONG_PCI_DEVICES:-/sys/bus/pci/devices}"/*; do
    grep -qsx 0x10de "$device/vendor" && grep -qs ^0x03 "$device/class" && return 0
  done
  return 1
}

say_how_to_get_the_toolkit() {
  cat >&2 <<'END'
This computer has an NVIDIA card but no CUDA Toolkit 12.4 or newer, so Throng will simulate on the CPU.
To use the card, install the Toolkit and NVIDIA's driver, and then run this script again.
  Debian 13: add the components contrib and non-free to apt's sources, and then
      sudo apt install nvidia-cuda-toolkit nvidia-smi
  Debian 12 and Ubuntu 24.04, whose own Toolkit is too old: add NVIDIA's repository as
  https://developer.nvidia.com/cuda-downloads says, and then
      sudo apt install cuda-toolkit-12-8
Toolkit 12 needs driver 525 or newer, and Toolkit 13 needs 580 or newer.
END
}

# needs_configuring FOLDER TOOLKIT CARDS: whether it is new, or was configured by the scripts for others than these.
# A cluster's login node has no card, and keeps the build of the nodes that have.
needs_configuring() {
  local toolkit cards
  [[ -e $1/build.ninja ]] || return 0
  [[ -e $1/configured-for ]] || return 1
  { read -r toolkit && read -r cards; } <"$1/configured-for"
  [[ $toolkit != "$2" || (-n $3 && $cards != "$3") ]]
}

# configure_for_this_computer FOLDER OPTION...: code for the cards at hand builds several times faster than code for all.
configure_for_this_computer() {
  local folder=$1 capabilities cards version architectures nvcc
  capabilities=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -xE '[0-9]+\.[0-9]') || true
  cards=$(usable_cards "$capabilities")
  read -r version architectures nvcc <<<"$(cmake -DCARDS="$cards" -P cmake/Cuda.cmake)"
  [[ -n $cards ]] || has_unnamed_card "$capabilities" || architectures=$cardless_architectures

  if needs_configuring "$folder" "$version:$nvcc" "$cards"; then
    configure "$folder" --fresh -DCMAKE_CUDA_ARCHITECTURES="$architectures" "${@:2}"
    printf '%s\n' "$version:$nvcc" "$cards" >"$folder/configured-for"
  fi

  if [[ -n $cards ]] || has_unnamed_card "$capabilities"; then
    if [[ -z $nvcc ]]; then
      say_how_to_get_the_toolkit
    elif grep -qx THRONG_CUDA:BOOL=OFF "$folder/CMakeCache.txt"; then
      echo "The folder $folder was configured without CUDA. To use the NVIDIA card, delete it and run this script again." >&2
    fi
  elif [[ -n $capabilities ]]; then
    echo "The NVIDIA card is older than Turing, so Throng will simulate on the CPU." >&2
  fi
}

# build_sanitized TARGET...: in build/sanitized, for the CPU alone.
build_sanitized() {
  install_build_packages
  install_packages "clang-$llvm" "libclang-rt-$llvm-dev" "libomp-$llvm-dev" "llvm-$llvm" libgtest-dev libgmock-dev
  CC=clang-$llvm CXX=clang++-$llvm configure build/sanitized --fresh -DTHRONG_CUDA=OFF -DTHRONG_SANITIZE=ON
  cmake --build build/sanitized --parallel "$(nproc)" --target "$@"
}
