# The job's main method fills the JobManager's heap.
# cause: OutOfMemory
# engines: flink-1.20.0
TASKMANAGERS=0 flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    System.out.println(new long[400 << 20].length);
  }
}
JAVA
