#!/bin/bash
# Fills /opt/stoker in the training pod: runs the engine through the script java, and archives the classes that it loads.
# The argument is the engine. Each line on the standard output is a step for the user, and the rest is the log.
set -eu
scripts=$(dirname "$0")
home=/opt/stoker
work=$(mktemp -d)
exec 3>&1 1>&2

report() { echo "$*" >&3; }
fail() { echo "$*" && exit 1; }

# Makes a JAVA_HOME that differs from the image's own only in bin/java.
link_java_home() {
  local original=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")} file
  "$original/bin/java" --version || fail "the image needs Java 11 or later, in JAVA_HOME or on the PATH"
  mkdir -p $home/jdk/bin $home/archives $home/empty
  for file in "$original"/* "$original"/bin/*; do
    [[ $file == "$original/bin" || $file == "$original/bin/java" ]] || ln -s "$file" "$home/jdk${file#"$original"}"
  done
  echo "$original/bin/java" >$home/java-path
  install "$scripts/java" $home/jdk/bin/java
  # An archive records the time of each jar.
  cp "$scripts/directories.jar" $home/
  touch -d @1 $home/directories.jar
}

# start LOG COMMAND... runs a server in the background. The server must not hold the script's own output open.
start() { "${@:2}" >"$1" 2>&1 3>&- & }

# await_log FILE TEXT
await_log() {
  local try
  for ((try = 0; try < 600; try++)); do
    grep -qs "$2" "$1" && return
    # Bash keeps a job in this list until it has ended.
    [[ $(jobs -pr) == *$!* ]] || break
    sleep 0.2
  done
  grep -v '^\s*at ' "$1" | tail -n 20
  fail "$(basename "$1") does not say \"$2\""
}

# Ends the JVMs that have the main classes. They get no chance to delete the temporary jars that they have loaded.
kill_jvms() {
  local main_class file
  for main_class; do
    for file in "$work/$main_class".*.classes; do
      file=${file%.classes}
      kill -KILL "${file##*.}" || true
    done
  done
}

# Prints the classes of lists that the JDK's own class loaders have loaded, without the numbers that only one list knows.
plain_classes() { grep -hv ' source: ' "$@" | sed 's/ id: .*//'; }

# Prints the classes in jars that talk to Kubernetes, since a training run cannot create pods. A jar has its files' names
# in plain text. Of the API's types, only those of the core group are wanted.
kubernetes_classes() {
  local wanted='(org/apache/(spark/[a-z/]*k8s|flink/kubernetes)/|[a-z/]*io/fabric8/kubernetes/(client/|api/model/[A-Z]))'
  LC_ALL=C grep -ahoE "$wanted[A-Za-z0-9/\$_]*\.class" "$@" | sed 's/\.class$//' |
    grep -vE '/shaded/.*/(okhttp|okio|jackson|yaml)|/api/model/[a-z]|Nested(Impl)?$' | sort -u
}

# write_archive OPTIONS MAIN_CLASS OTHER_MAIN_CLASS... reads a list of classes, and writes the archive for the class path
# that the first main class has had. The JVMs of all the main classes then get the archive and the options.
write_archive() {
  local options=$1 main_class=$2 archive=$home/archives/$2 remainder entry trained= jars= other
  mkdir "$archive"
  cat >"$work/list"

  read -r remainder <"$work/$main_class.class-path"
  while entry=${remainder%%:*} remainder=${remainder#*:} && [[ -f $entry || $entry == *\* && -d ${entry%\*} ]]; do
    trained+=:$entry
    # The JVM takes the files of a wildcard in the directory's own order.
    [[ -f $entry ]] || entry=$(ls -AU "${entry%\*}" | grep -i '\.jar$' | sed "s|^|${entry%\*}|" | paste -sd:)
    jars+=:$entry
  done
  list_wildcards "${trained#:}"
  printf '%s\n' "${trained#:}" "$listing" "${jars#:}" >"$archive/class-path"
  grep -oE '^[A-Za-z0-9_]+/' "$work/list" | sort -u | paste -sd' ' >>"$archive/class-path"
  echo "$options" >"$archive/options"

  local with_archive=("$java" "-XX:SharedArchiveFile=$archive/classes.jsa" -cp "$home/directories.jar$jars")
  "${with_archive[@]}" -Xshare:dump "-XX:SharedClassListFile=$work/list" -Xmx1g >"$work/dump.log" 2>&1 ||
    { tail -n 20 "$work/dump.log" && fail "the JVM cannot write the archive for $main_class"; }
  "${with_archive[@]}" -Xshare:on -version || fail "the JVM does not accept its own archive for $main_class"
  for other in "${@:3}"; do ln -s "$main_class" "$home/archives/$other"; done
}

# A JVM that ends within a second gains nothing from the optimizing compiler.
short_lived=-XX:TieredStopAtLevel=1
# The training runs ask the cluster's API server for something without credentials, which loads the classes for TLS.
api_server=https://kubernetes.default.svc

link_java_home
source $home/jdk/bin/java
export JAVA_HOME=$home/jdk STOKER_TRAINING=$work HOME=$work
cd "$work"
source "$scripts/train-$1.sh"
