# Runs apt-get with a state of its own, which needs no root and leaves the system's as it is.

# start_private_apt FOLDER TYPE ARCHITECTURE SUITE...: TYPE is deb or deb-src.
start_private_apt() {
  local state=$1 type=$2 architecture=$3 suite
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  : >"$state/status"
  for suite in "${@:4}"; do
    echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
      "${DEBIAN_MIRROR:-http://deb.debian.org/debian} $suite main"
  done >"$state/sources.list"
  apt_options=(-qq -o "Dir::State=$state" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state"
    -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "APT::Sandbox::User=$(id -un)")
  private_apt update --error-on=any
}

private_apt() {
  apt-get "${apt_options[@]}" "$@"
}
