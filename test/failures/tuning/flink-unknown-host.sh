# The host of a source does not resolve.
# cause: UnknownHost
# engines: flink-1.20.0
flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.socketTextStream("broker.invalid", 9092).print();
    env.execute();
  }
}
JAVA
