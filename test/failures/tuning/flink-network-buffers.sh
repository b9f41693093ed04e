# The TaskManager has too few network buffers for the parallelism.
# cause: InvalidConfiguration
# engines: flink-1.20.0
TASKMANAGER_OPTIONS=(-Dtaskmanager.numberOfTaskSlots=16 -Dtaskmanager.memory.network.{min,max}=2m)
flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(16);
    env.fromSequence(0, Long.MAX_VALUE).keyBy(n -> n).map(n -> n).print();
    env.execute();
  }
}
JAVA
