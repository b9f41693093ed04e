# No TaskManager offers a slot.
# cause: NotEnoughSlots
# engines: flink-1.20.0 flink-2.1.0
TASKMANAGERS=0 flink_job -Dslot.request.timeout=3s -Dresourcemanager.standalone.start-up-time=2s <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData(1).print();
    env.execute();
  }
}
JAVA
