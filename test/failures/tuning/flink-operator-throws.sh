# An operator throws, and the job has no restart strategy.
# cause: ApplicationFailed
# engines: flink-1.20.0 flink-2.1.0
flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData("1", "alice@example.com").map(Integer::parseInt).print();
    env.execute();
  }
}
JAVA
