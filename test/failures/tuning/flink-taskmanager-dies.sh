# The TaskManager's process ends.
# cause: TaskManagerLost
# engines: flink-1.20.0 flink-2.1.0
flink_job -Dheartbeat.interval=1s -Dheartbeat.timeout=4s <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData(1).map(n -> { Runtime.getRuntime().halt(137); return n; }).print();
    env.execute();
  }
}
JAVA
