# shellcheck shell=bash disable=SC2034
# What the scripts share. Source it. What `make` and `make install` run must suit macOS's bash 3.2.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# `make test` installs the first list, and `make soak` both.
test_jdks=(8 11 17 21 25 27)
soak_jdks=(26 28)
# The same for the JDKs that run under qemu.
aarch64_test_jdks=(17)
aarch64_soak_jdks=(8 11 21 25 27)
# For what needs only one JDK: the newest that other people's tools in the tests know.
usual_jdk=25

# Root's JDKs stay out of its home, because the tests also run them as an ordinary user.
if ((EUID == 0)); then
  jdk_cache=${JLOUPE_JDK_CACHE:-/opt/jloupe-jdks}
else
  jdk_cache=${JLOUPE_JDK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jloupe-jdks}
fi

# The Debian packages of the libraries that the tool links, as opposed to those that are only headers.
linked_packages=(libabsl-dev libcurl4-openssl-dev libdw-dev libexpat1-dev libfmt-dev liblz4-dev libvixl-dev libzip-dev libzydis-dev zlib1g-dev)

is_mac() { [[ $(uname -s) == Darwin ]]; }
is_x86_linux() { [[ $(uname -sm) == "Linux x86_64" ]]; }
is_x86_debian() { is_x86_linux && command -v dpkg-deb >/dev/null; }

say() { echo "$*" >&2; }

# make_links_relative TREE points the absolute links of unpacked packages into TREE.
make_links_relative() {
  local link
  find "$1" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln -sfnr "$1$(readlink "$link")" "$link"
  done
}

# require_micromamba WHO WHY
require_micromamba() {
  command -v micromamba >/dev/null && return
  say "$1 needs micromamba on the PATH, $2."
  say "  It is one program, which needs no root: see Installation in the Mamba project's manual."
  return 1
}

# conda_create FOLDER PACKAGE... installs from conda-forge, and from no other channel.
conda_create() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# The versions of clang-format and clang-tidy that will do. The first one present is used.
llvm_versions=(16 17 18 19 20 21)
fuzz_llvm=19 # Debian 12 and 13 both have it.

llvm_tool() {
  local version
  for version in "${llvm_versions[@]}"; do
    command -v "$1-$version" && return
  done
  say "$1 ${llvm_versions[0]} or newer is missing."
  return 1
}

# The project's files that match the patterns, tracked or new, each ended by a NUL.
project_files() { git -C "$root" ls-files -z --cached --others --exclude-standard -- "$@"; }

# Sets jdk_version and jdk_home to those of the usual JDK, or else of the nearest to it.
choose_usual_jdk() {
  read -r jdk_version jdk_home < <("$root/scripts/find-jdks" --usual) && return
  say "No JDK was found. These versions will do: ${test_jdks[*]}. Set JAVA_HOME to one."
  return 1
}
