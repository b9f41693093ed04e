# A new release keeps a counter as a Long, and restores a checkpoint in which it is an Integer.
# cause: IncompatibleState
# engines: flink-1.20.0
cat >template.java <<'JAVA'
import org.apache.flink.api.common.functions.*;
import org.apache.flink.api.common.state.*;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static class CountVisits extends RichMapFunction<Long, String> {
    transient ValueState<COUNTER> visits;
    public void open(OpenContext context) {
      visits = getRuntimeContext().getState(new ValueStateDescriptor<>("visits", COUNTER.class));
    }
    public String map(Long user) throws Exception {
      visits.update(visits.value() == null ? 1 : visits.value() + 1);
      Thread.sleep(1);
      return user + "=" + visits.value();
    }
  }
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setMaxParallelism(8);
    env.socketTextStream("127.0.0.1", 9999).uid("visits").map(Long::valueOf).keyBy(id -> id % 10)
        .map(new CountVisits()).uid("count").print();
    env.execute("visit-counter");
  }
}
JAVA
python3 - >feed.log 2>&1 <<'PYTHON' &
import itertools, socket, time
server = socket.create_server(("127.0.0.1", 9999))
while True:
    client, _ = server.accept()
    try:
        for i in itertools.count():
            client.sendall(b"%d\n" % i)
            time.sleep(0.02)
    except OSError:
        pass
PYTHON
OPTIONS=(-Dexecution.checkpointing.interval=1s -Dexecution.checkpointing.dir=file:///opt/job/checkpoints
  -Dexecution.checkpointing.num-retained=20 -Dexecution.checkpointing.externalized-checkpoint-retention=RETAIN_ON_CANCELLATION
  -Drestart-strategy.type=fixed-delay -Drestart-strategy.fixed-delay.attempts=2)
sed s/COUNTER/Integer/g template.java | compile
mkdir -p /opt/flink/usrlib
cp job.jar /opt/flink/usrlib
JVM_ARGS=$FAST_JVM taskmanager.sh start-foreground >first-taskmanager.log 2>&1 &
taskmanager=$!
JVM_ARGS=$FAST_JVM standalone-job.sh start-foreground --job-classname Main "${OPTIONS[@]}" >first.log 2>&1 &
jobmanager=$!
until compgen -G 'checkpoints/*/chk-3/_metadata' >/dev/null; do sleep 0.5; done
{ kill -KILL $jobmanager $taskmanager; wait $jobmanager $taskmanager; } 2>/dev/null
sed s/COUNTER/Long/g template.java | flink_job "${OPTIONS[@]}" --fromSavepoint "$(echo /opt/job/checkpoints/*/chk-3)"
