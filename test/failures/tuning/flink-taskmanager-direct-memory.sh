# An operator uses more direct memory than the TaskManager has.
# cause: ExecutorOutOfMemory
# engines: flink-2.1.0
flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData(1).map(n -> java.nio.ByteBuffer.allocateDirect(1 << 30).capacity()).print();
    env.execute();
  }
}
JAVA
