# An operator blocks, so every checkpoint times out.
# cause: CheckpointsFailing
# engines: flink-1.20.0 flink-2.1.0
flink_job -Dexecution.checkpointing.timeout=1s -Drestart-strategy.type=none <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(500);
    env.fromSequence(0, 100).map(n -> { Thread.sleep(3000); return n; }).print();
    env.execute();
  }
}
JAVA
