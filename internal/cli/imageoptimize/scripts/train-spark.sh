# The part of train.sh for Spark. A standalone master and worker give the driver an executor in a JVM of its own.
launcher=org.apache.spark.launcher.Main
driver=org.apache.spark.deploy.SparkSubmit
executor=org.apache.spark.executor.CoarseGrainedExecutorBackend
master=org.apache.spark.deploy.master.Master
worker=org.apache.spark.deploy.worker.Worker

export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_DIRS=$work
# The image's defaults may name services that the training pod cannot reach.
export SPARK_CONF_DIR=$home/empty HADOOP_CONF_DIR=$home/empty
url=spark://127.0.0.1:7077
submit=("$SPARK_HOME/bin/spark-submit" --driver-memory 768m --executor-memory 768m)
janino=(--class org.codehaus.janino.SimpleCompiler "$home/directories.jar" "$scripts/SparkTraining.java" SparkTraining)

report "running Spark jobs"
start master.log "$SPARK_HOME/bin/spark-class" $master --host 127.0.0.1
await_log master.log 'New state: ALIVE'
start worker.log "$SPARK_HOME/bin/spark-class" $worker --cores 2 --memory 1g --work-dir "$work/worker" $url
await_log worker.log 'Successfully registered'
"${submit[@]}" --master $url "${janino[@]}" || fail "Spark cannot run a small SQL job in this image"
if command -v python3 && [[ -d $SPARK_HOME/python ]]; then
  "${submit[@]}" --master $url "$scripts/training.py" || fail "Spark cannot run a small Python job in this image"
fi
kill_jvms $worker $master
timeout 30 "${submit[@]}" --master "k8s://$api_server" --conf spark.kubernetes.trust.certificates=true \
  --conf spark.kubernetes.container.image=none --conf spark.kubernetes.driver.pod.name=none "${janino[@]}" \
  >kubernetes.log 2>&1 || true

report "archiving the classes of the driver"
write_archive "" $driver < <(plain_classes $driver.*.classes && kubernetes_classes "$SPARK_HOME"/jars/*kubernetes*.jar)
report "archiving the classes of the executors"
write_archive "$short_lived" $launcher < <(plain_classes $launcher.*.classes)
# On Kubernetes, the image's entry point gives an executor the same jars as the launcher.
kubernetes_executor=org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend
cp $launcher.class-path $kubernetes_executor.class-path
write_archive "" $kubernetes_executor $executor < <(plain_classes $executor.*.classes)
