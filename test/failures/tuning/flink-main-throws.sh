# The job's main method throws.
# cause: ApplicationFailed
# engines: flink-2.1.0
flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    Integer.parseInt(args[0]);
  }
}
JAVA
