# An operator fills the TaskManager's heap.
# cause: ExecutorOutOfMemory
# engines: flink-1.20.0 flink-2.1.0
flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData(1).map(n -> new long[400 << 20].length).print();
    env.execute();
  }
}
JAVA
