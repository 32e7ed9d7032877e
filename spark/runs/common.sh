# Builds the module and lays out a Spark installation from the Maven jars in a scratch folder.
# BUILD_OPTS reaches Maven. Everything binds to the loopback address.
set -euo pipefail
module=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2086
mvn --quiet --batch-mode --file "$module/../pom.xml" ${BUILD_OPTS:-} \
  -Dquick -DskipTests --projects spark --also-make package

scratch=$module/target/run
rm -rf "$scratch"
export SPARK_HOME=$scratch/home SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1
export SPARK_LOCAL_HOSTNAME=127.0.0.1 SPARK_LOCAL_DIRS=$scratch/local SPARK_CONF_DIR=$SPARK_HOME/conf
mkdir -p "$SPARK_HOME/jars" "$SPARK_CONF_DIR"
touch "$SPARK_HOME/RELEASE"

# Maven lists the jars that both need, such as protobuf, among the library's alone. As on a real
# cluster, Spark gets its own, and the application brings the library's.
lines() { tr : '\n' <"$module/target/$1" && echo; }
{ lines spark-classpath && lines classpath | grep -E '/(protobuf-java|commons-[^/]*|jackson-[^/]*|stax2-api)/'; } |
  while read -r jar; do ln -s "$jar" "$SPARK_HOME/jars/"; done
jars=$({ lines classpath | grep -v /protobuf-java/ && ls "$module"/target/{,core-protobuf/}*.jar; } | paste -sd, -)
jar --create --file "$scratch/runs.jar" -C "$module/target/test-classes" dev/wasserstein/spark/runs

# Replaces the shell with one of Spark's programs, as Spark's bin/spark-class does.
spark_class() {
  local command=() word
  while IFS= read -r -d '' word; do command+=("$word"); done \
    < <(java -cp "$SPARK_HOME/jars/*" org.apache.spark.launcher.Main "$@" | tail -n +2)
  exec "${command[@]}"
}

# submit MASTER CLASS [ARGUMENT...] is spark-submit. Spark's log goes to driver.log.
submit() {
  (spark_class org.apache.spark.deploy.SparkSubmit --master "$1" --jars "$jars" \
    --driver-memory 3g --driver-java-options -Dfile.encoding=UTF-8 --conf spark.ui.enabled=false \
    --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 \
    --class "dev.wasserstein.spark.runs.$2" "$scratch/runs.jar" "$scratch" "${@:3}") \
    2>"$scratch/driver.log" || { echo "failed; see $scratch/driver.log" >&2 && return 1; }
}
