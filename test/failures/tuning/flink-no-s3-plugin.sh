# The checkpoints go to S3, and the plugin for S3 is not enabled.
# cause: MissingConnector
# engines: flink-2.1.0
TASKMANAGERS=0 flink_job -Dexecution.checkpointing.dir=s3://bucket/checkpoints <<'JAVA'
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
