# The savepoint to restore does not exist.
# cause: RestorePathNotFound
# engines: flink-1.20.0 flink-2.1.0
TASKMANAGERS=0 flink_job --fromSavepoint file:///state/5c3a9f0e7b1d4e6f8a2b0c9d1e3f5a7b/chk-12 <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData(1).print();
    env.execute();
  }
}
JAVA
