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

# compile_stateful_job TYPE UID compiles a Flink job with one operator that has that uid, and state of that Java type.
compile_stateful_job() {
  compile <<JAVA
import org.apache.flink.api.common.functions.*;
import org.apache.flink.api.common.state.*;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  static class Count extends RichMapFunction<Long, Long> {
    ValueState<$1> last;
    public void open(OpenContext context) {
      last = getRuntimeContext().getState(new ValueStateDescriptor<>("last", $1.class));
    }
    public Long map(Long n) throws Exception {
      last.update($1.valueOf(n));
      return n;
    }
  }
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(200);
    env.fromSequence(0, Long.MAX_VALUE).map(n -> { Thread.sleep(1); return n; })
      .keyBy(n -> n % 2).map(new Count()).uid("$2").print();
    env.execute();
  }
}
JAVA
}

# restore_changed_job TYPE UID takes a checkpoint of the stateful job with Long and the uid count. It then runs the job
# with the given type and uid from that checkpoint.
restore_changed_job() {
  local checkpoint options=(-Dexecution.checkpointing.dir=file:///opt/job/state -Drestart-strategy.type=none
    -Dexecution.checkpointing.externalized-checkpoint-retention=RETAIN_ON_CANCELLATION)
  compile_stateful_job Long count
  flink_cluster "${options[@]}" -Dexecution.checkpointing.num-retained=100 >first-run.log 2>&1 &
  until grep -qs 'Completed checkpoint' first-run.log; do sleep 0.2; done
  pkill -KILL java
  wait
  checkpoint=$(dirname "$(ls -tr state/*/chk-*/_metadata | head -n 1)")
  compile_stateful_job "$1" "$2"
  flink_cluster "${options[@]}" --fromSavepoint "/opt/job/$checkpoint"
}

# read_from_refusing_store STATUS CODE MESSAGE runs a job that reads with boto3 from a store that answers with that error.
read_from_refusing_store() {
  cat >store.py <<PYTHON
from http.server import BaseHTTPRequestHandler, HTTPServer
class Store(BaseHTTPRequestHandler):
    def do_GET(self):
        body = b"<Error><Code>$2</Code><Message>$3</Message></Error>"
        self.send_response($1)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
HTTPServer(("127.0.0.1", 9000), Store).serve_forever()
PYTHON
  python3 store.py 2>/dev/null &
  export AWS_ACCESS_KEY_ID=example AWS_SECRET_ACCESS_KEY=example PYSPARK_PYTHON=/opt/python3.10/bin/python3
  python_job <<'PYTHON'
import boto3
boto3.client("s3", endpoint_url="http://127.0.0.1:9000").get_object(Bucket="lake", Key="orders")
PYTHON
}
