# A slow operator holds up the barriers, so that checkpoints expire.
# cause: CheckpointsFailing
# engines: flink-2.1.0
flink_job -Dexecution.checkpointing.interval=1s -Dexecution.checkpointing.timeout=2s \
  -Dexecution.checkpointing.tolerable-failed-checkpoints=1 -Dexecution.checkpointing.dir=file:///opt/job/checkpoints \
  -Drestart-strategy.type=fixed-delay -Drestart-strategy.fixed-delay.attempts=1 <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  static String score(Long payment) throws InterruptedException {
    Thread.sleep(20);
    return payment + ",ok";
  }
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSequence(0, Long.MAX_VALUE - 1).name("payments").keyBy(id -> id % 100).map(Main::score).name("score").print();
    env.execute("fraud-scoring");
  }
}
JAVA
