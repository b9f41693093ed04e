# The only TaskManager is killed while a batch job without restarts runs.
# cause: TaskManagerLost
# engines: flink-1.20.0
compile <<'JAVA'
import java.nio.file.*;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.slf4j.LoggerFactory;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setRuntimeMode(RuntimeExecutionMode.BATCH);
    env.fromSequence(0, 100000).map(id -> {
      if (id == 100) Files.writeString(Path.of("/opt/job/running"), "");
      Thread.sleep(10);
      return id;
    }).name("backfill").print();
    try {
      env.execute("ledger-backfill");
    } catch (Exception e) {
      LoggerFactory.getLogger("com.example.LedgerBackfill").error("Backfill did not finish", e);
      throw e;
    }
  }
}
JAVA
(
  JVM_ARGS=$FAST_JVM taskmanager.sh start-foreground &
  until [[ -e running ]]; do sleep 0.5; done
  kill -KILL $!
) >taskmanager.log 2>&1 &
TASKMANAGERS=0 flink_cluster -Dheartbeat.interval=2s -Dheartbeat.timeout=10s
