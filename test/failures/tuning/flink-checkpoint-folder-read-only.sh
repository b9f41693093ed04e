# The checkpoint directory is on a read-only volume.
# cause: AccessDenied
# engines: flink-1.20.0
mkdir state
mount -t tmpfs -o ro tmpfs state
TASKMANAGERS=0 flink_job -Dexecution.checkpointing.dir=file:///opt/job/state <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(1000);
    env.fromData(1).print();
    env.execute();
  }
}
JAVA
