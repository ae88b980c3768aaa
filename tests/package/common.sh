# shellcheck shell=bash disable=SC2034
# What the checks of packages share. Source it with the arguments TARBALL DEB OLD-SYSROOT. It unpacks
# them into a temporary folder, the packages into paths with a space, and compiles the programs.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"
# A distribution's own JDK needs that distribution's glibc. conda-forge's runs on 2.17.
portable_jdk=$root/build/package/jdk
[[ -x $portable_jdk/lib/jvm/bin/jlink ]] || conda_create "$portable_jdk" --no-deps openjdk=21
jdk_home=$portable_jdk/lib/jvm
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder"/{"from tar","from deb",run}
tar --extract --file "$1" --strip-components=1 --directory "$folder/from tar"
dpkg-deb --extract "$2" "$folder/from deb"
diff --recursive --exclude=zsh "$folder/from tar" "$folder/from deb/usr"
cp -a "$3/lib64/." "$folder/old-glibc"
cd "$folder/run"
"$jdk_home/bin/javac" --release 11 -cp "../from tar/lib/jloupe.jar" -d . "$root/tests/package/Packaged.java" \
  "$root"/tests/jvm/programs/{Cpu,Spin}.java
chmod -R a+rX "$folder"

as_user=(env -i)
if ((EUID == 0)); then
  chown nobody .
  as_user=(setpriv --reuid=nobody --regid=65534 --clear-groups env -i)
fi

# expect TEXT COMMAND... runs the command as an ordinary user with an empty environment.
expect() {
  local output
  output=$("${as_user[@]}" "${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return
  say "${*:2} did not print \"$1\":"
  say "$output"
  exit 1
}

# Runs a command as root of namespaces of its own, where it may mount. Many containers forbid that.
in_namespaces=("$(command -v unshare)" --map-root-user --mount)
