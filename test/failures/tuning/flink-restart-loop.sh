# An operator keeps throwing while checkpoints are in progress, and Flink keeps restarting the job.
# cause: ApplicationFailed
# engines: flink-1.20.0 flink-2.1.0
FLINK_SECONDS=25 flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(100);
    env.fromSequence(0, Long.MAX_VALUE).map(n -> {
      Thread.sleep(10);
      if (n % 100 == 99) throw new IllegalStateException("poison record " + n);
      return n;
    }).print();
    env.execute();
  }
}
JAVA
