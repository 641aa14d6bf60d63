# Shared by test/run, example/run and .ci/run: installs missing tools and picks the back end.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=${DSTL_JOBS:-$(nproc)}
command -v nvcc >/dev/null || PATH=$PATH:/usr/local/cuda/bin

# need PACKAGE:PROOF...  Installs each Debian package whose proof, a command or a file, is missing.
need() {
  local missing=() wanted as_root=()
  for wanted in "$@"; do
    command -v "${wanted#*:}" >/dev/null || [[ -e ${wanted#*:} ]] || missing+=("${wanted%%:*}")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_tools() { need g++:g++ cmake:cmake ninja-build:ninja; }

# Installs Boost.Context if it can, and says whether CMake finds it.
have_simulator() {
  local probe=(configure "$root/build/probe-simulator" -DDSTL_BACKEND=simulator -DBUILD_TESTING=OFF)
  need python3:python3
  "${probe[@]}" 2>/dev/null || { need libboost-context-dev:/nonexistent && "${probe[@]}" 2>/dev/null; }
}
no_simulator="the simulator needs Boost.Context (libboost-context-dev), which could not be installed"

# Prints the first GPU's architecture, such as 90, if there is a GPU and nvcc to build for it.
gpu_architecture() {
  local capability
  capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader --id=0 2>/dev/null) || return 1
  if ! command -v nvcc >/dev/null; then
    echo "There is a GPU but no nvcc: install the CUDA Toolkit to use it." >&2
    return 1
  fi
  echo "${capability/./}"
}

# quietly COMMAND...  Shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2; return 1; }
}

# build_quietly FOLDER TARGET  Shows the compiler's messages, but not its commands, and only if it fails.
build_quietly() {
  quietly cmake --build "$1" -j "$jobs" --target "$2" 2>&1 | sed -e '/^\[[0-9]*\/[0-9]*\] /d' -e '/^FAILED: /,+1d' >&2
}

# configure FOLDER OPTION...
configure() { quietly cmake -S "$root" -B "$1" -G Ninja "${@:2}"; }
