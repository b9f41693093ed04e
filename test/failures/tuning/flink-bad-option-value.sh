# An option that takes a duration has text.
# cause: InvalidConfiguration
# engines: flink-2.1.0
TASKMANAGERS=0 flink_job -Dexecution.checkpointing.interval=often <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData(1).print();
    env.execute();
  }
}
JAVA
