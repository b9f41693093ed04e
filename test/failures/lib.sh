# The functions that the cases use. A case runs in /opt/job. Its output is the log, and its exit code is the job's.

# These options only shorten the JVM's start.
FAST_JVM="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
export SPARK_SUBMIT_OPTS=$FAST_JVM SPARK_LOCAL_IP=127.0.0.1 PYSPARK_PYTHON=python3

# EXECUTOR gives a job an executor in a JVM of its own, whose log is apart from the driver's, as on Kubernetes.
EXECUTOR=(--master 'local-cluster[1,1,512]' --conf spark.executor.memory=512m
  --conf "spark.executor.extraJavaOptions=$FAST_JVM")
[[ $VERSION == 3.* ]] && export SPARK_SCALA_VERSION=2.12 || export SPARK_SCALA_VERSION=2.13

# submit OPTION... runs spark-submit as a driver pod does. Tasks run in the driver unless the options include EXECUTOR.
submit() {
  spark-submit --master 'local[1]' --driver-memory 512m --conf spark.ui.enabled=false \
    --conf spark.sql.shuffle.partitions=2 "$@"
}

# python_job OPTION... runs the Python program on standard input.
python_job() {
  cat >job.py
  submit "$@" job.py
}

# compile makes job.jar from the Java class Main on standard input.
compile() {
  mkdir -p classes
  cat >Main.java
  javac -J-XX:TieredStopAtLevel=1 -nowarn -proc:none --release 11 -d classes \
    -cp '/opt/spark/jars/*:/opt/flink/lib/*:classes' Main.java >javac.log 2>&1 || { cat javac.log; exit 99; }
  package
}

# package makes job.jar from the folder classes.
package() { jar cf job.jar -C classes .; }

# java_job OPTION... runs the Java class Main on standard input.
java_job() {
  compile
  submit --class Main "$@" job.jar
}

# flink_cluster OPTION... runs job.jar in application mode, and prints the JobManager's log. A job that Flink keeps
# restarting is killed after FLINK_SECONDS, with the exit code 137. TASKMANAGERS=0 starts no TaskManager.
flink_cluster() {
  mkdir -p /opt/flink/usrlib
  cp job.jar /opt/flink/usrlib
  export JVM_ARGS=$FAST_JVM
  if [[ ${TASKMANAGERS:-1} != 0 ]]; then
    taskmanager.sh start-foreground "${TASKMANAGER_OPTIONS[@]}" >taskmanager.log 2>&1 &
  fi
  timeout --foreground -s KILL "${FLINK_SECONDS:-90}" standalone-job.sh start-foreground --job-classname "${MAIN:-Main}" "$@"
}

# flink_job OPTION... runs the Java class Main on standard input.
flink_job() {
  compile
  flink_cluster "$@"
}

# KUBERNETES makes a job create its executors through the API server that start_api_server starts.
KUBERNETES=(--master k8s://https://127.0.0.1:6443 --conf spark.kubernetes.namespace=team
  --conf spark.kubernetes.container.image=spark.invalid/spark --conf spark.executor.instances=1
  --conf spark.kubernetes.authenticate.oauthToken=job --conf spark.kubernetes.trust.certificates=true)

as_administrator() { kubectl --server https://127.0.0.1:6443 --insecure-skip-tls-verify --token admin -n team "$@"; }

# start_api_server starts a Kubernetes API server with the namespace team, where the job has no permissions yet.
start_api_server() {
  printf '%s\n' admin,admin,1,system:masters job,system:serviceaccount:team:spark,2 >tokens.csv
  openssl genrsa -out signing.key 2048
  etcd &
  kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --endpoint-reconciler-type none --cert-dir certificates --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-account-{signing-,}key-file=signing.key --service-account-issuer https://127.0.0.1 \
    --disable-admission-plugins ServiceAccount &
  until as_administrator create namespace team; do sleep 0.5; done
} >api-server.log 2>&1

# refused_job runs a job in a namespace that has the objects on standard input, and stops the job after some seconds.
refused_job() {
  start_api_server
  {
    as_administrator apply --server-side -f -
    as_administrator create rolebinding spark --clusterrole cluster-admin --serviceaccount team:spark
    # No controller runs that would fill in the status of a quota.
    as_administrator patch quota limits --subresource status --type merge \
      -p '{"status": {"hard": {"limits.cpu": "10"}, "used": {"limits.cpu": "0"}}}'
  } >>api-server.log 2>&1
  echo 'from pyspark.sql import SparkSession; SparkSession.builder.getOrCreate().range(1).count()' >job.py
  timeout --foreground -s KILL 7 spark-submit "${KUBERNETES[@]}" job.py
}
