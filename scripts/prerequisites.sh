# shellcheck shell=bash
# Finds what ./run and ./test need, and installs what is missing. Source it, call the need_* functions, then
# call install_missing. It writes only to standard error.

missing_names=()
missing_apt=()
missing_dnf=()

say() { printf 'shardscope: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

# missing NAME APT_PACKAGES DNF_PACKAGES
missing() {
  missing_names+=("$1")
  # shellcheck disable=SC2206
  missing_apt+=($2) missing_dnf+=($3)
}

# Java cannot name a file with an accent unless the locale is UTF-8.
use_utf8_locale() {
  if [[ $OSTYPE == linux* && $(locale charmap 2>/dev/null) != UTF-8 ]]; then
    export LC_ALL=C.UTF-8
  fi
}

# Sets JAVA_HOME to a JDK 25, whatever the default Java is.
find_jdk() {
  local home on_path=
  if has javac; then
    on_path=$(readlink -f "$(command -v javac)")
  fi
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      export JAVA_HOME=$home
      return 0
    fi
  done
  return 1
}

need_jdk() {
  find_jdk || missing 'JDK 25' openjdk-25-jdk java-25-openjdk-devel
}

need_maven() {
  has mvn || missing Maven maven maven
}

# The folders are those of ServerBinary.find. Debian's core package has the server and starts no service.
need_server() {
  local PATH=$PATH:/usr/sbin:/usr/libexec:/usr/local/sbin:/usr/local/bin:/usr/local/mysql/bin:/opt/homebrew/bin
  has mariadbd || has mysqld || missing 'MariaDB 10.11 or later' mariadb-server-core mariadb-server
  # mariadb-install-db cannot run without it, yet Debian's server package does not bring it.
  if has mariadbd || ! has mysqld; then
    has my_print_defaults || missing "MariaDB's my_print_defaults" mariadb-client-core mariadb
  fi
}

need_desktop() {
  [[ $OSTYPE == linux* ]] || return 0
  local libraries
  libraries=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) || return 0
  [[ $libraries == *libgtk-3.so.0* ]] || missing 'GTK 3' libgtk-3-0 gtk3
  [[ $libraries == *libXtst.so.6* ]] || missing libXtst libxtst6 libXtst
  [[ -n $(find /usr/share/fonts -name '*.[ot]tf' -print -quit 2>/dev/null) ]] ||
    missing fonts fonts-dejavu-core dejavu-sans-fonts
}

need_virtual_display() {
  { has xvfb-run && has xauth; } || missing Xvfb 'xvfb xauth' 'xorg-x11-server-Xvfb xorg-x11-xauth'
}

need_clients() {
  { has mariadb && has mariadb-dump; } || missing "MariaDB's client programs" mariadb-client mariadb
  /usr/bin/python3 -c 'import pymysql' 2>/dev/null || missing PyMySQL python3-pymysql python3-PyMySQL
}

give_up() {
  local names advice=
  printf -v names '%s, ' "${missing_names[@]}"
  if [[ $names == *JDK* ]]; then
    advice=' If your system has no JDK 25 package, unpack one from https://adoptium.net and set JAVA_HOME to it.'
  fi
  say "Missing: ${names%, }. $1$advice"
  exit 1
}

install_missing() {
  ((${#missing_names[@]})) || return 0
  local install as_root=()
  if has apt-get; then
    # MariaDB's packages conflict with MySQL's, and apt-get would settle that by removing the user's server.
    install=(apt-get install -y -q --no-remove --no-install-recommends "${missing_apt[@]}")
  elif has dnf; then
    install=(dnf install -y "${missing_dnf[@]}")
  else
    give_up 'Install that with your package manager, then try again.'
  fi
  if ((EUID != 0)); then
    if has sudo && { [[ -t 2 ]] || sudo -n true 2>/dev/null; }; then
      as_root=(sudo)
    else
      give_up "Run this as root, then try again: ${install[*]}"
    fi
  fi
  say "Installing what is missing: ${as_root[*]:+sudo }${install[*]}"
  if has apt-get; then
    # One unreachable source is no reason to stop: the install says if it matters.
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}" >&2 </dev/null ||
    give_up "This failed, so mend what it reports and try again: ${install[*]}."
  find_jdk || give_up 'The install did not bring a JDK 25.'
}
