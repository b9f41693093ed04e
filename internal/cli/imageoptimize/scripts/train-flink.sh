# The part of train.sh for Flink. It runs a job on a standalone application cluster.
helper=org.apache.flink.runtime.util.bash.BashJavaUtils
jobmanager=org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint
kubernetes_jobmanager=org.apache.flink.kubernetes.entrypoint.KubernetesSessionClusterEntrypoint
taskmanager=org.apache.flink.runtime.taskexecutor.TaskManagerRunner

export FLINK_CONF_DIR=$work/conf FLINK_LOG_DIR=$work FLINK_PID_DIR=$work
mkdir conf
cp "$FLINK_HOME"/conf/log* conf/
# Flink reads the first of these files before 2.0, and the second since.
tee conf/flink-conf.yaml >conf/config.yaml <<YAML
jobmanager.rpc.address: localhost
jobmanager.memory.process.size: 1024m
taskmanager.memory.process.size: 1200m
execution.checkpointing.interval: 500ms
state.checkpoints.dir: file://$work/checkpoints
execution.shutdown-on-application-finish: false
io.tmp.dirs: $work
env.java.opts.all: $(grep -hom1 -e '--add-exports=.*[A-Z]' "$FLINK_HOME"/conf/*.yaml | head -n 1)
YAML

report "running a Flink job"
start taskmanager.log "$FLINK_HOME/bin/taskmanager.sh" start-foreground
start jobmanager.log "$FLINK_HOME/bin/standalone-job.sh" start-foreground \
  --job-classname org.codehaus.janino.SimpleCompiler "$scripts/FlinkTraining.java" FlinkTraining
await_log jobmanager.log 'Application completed SUCCESSFULLY'
kill_jvms $jobmanager $taskmanager

KUBERNETES_MASTER=$api_server KUBERNETES_TRUST_CERTIFICATES=true _POD_IP_ADDRESS=127.0.0.1 \
  start kubernetes.log "$FLINK_HOME/bin/kubernetes-jobmanager.sh" kubernetes-session -Dkubernetes.cluster-id=none \
  -Dhigh-availability.type=kubernetes "-Dhigh-availability.storageDir=file://$work/ha"
await_log kubernetes.log 'KubernetesClientException\|Leader[A-Za-z]*Service\|LeaderElector'
sleep 2
kill_jvms $kubernetes_jobmanager
kubernetes_classes "$FLINK_HOME"/lib/flink-dist*.jar >kubernetes.list
plain_classes $kubernetes_jobmanager.*.classes | grep -E 'kubernetes|fabric8|okhttp|okio|^(sun|java|javax|jdk)/' >>kubernetes.list

# The first list of each archive keeps the classes of Flink's own class loaders, such as those for RPC.
report "archiving the classes of the JobManager"
write_archive "" $jobmanager $kubernetes_jobmanager \
  org.apache.flink.kubernetes.entrypoint.KubernetesApplicationClusterEntrypoint \
  org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint \
  < <(cat $jobmanager.*.classes kubernetes.list && plain_classes $kubernetes_jobmanager.*.classes)
report "archiving the classes of the TaskManagers"
write_archive "" $taskmanager org.apache.flink.kubernetes.taskmanager.KubernetesTaskExecutorRunner \
  < <(cat $taskmanager.*.classes kubernetes.list)
write_archive "$short_lived" $helper < <(plain_classes $helper.*.classes)
