# The job's parallelism is four, but its TaskManager has two slots.
# cause: NotEnoughSlots
# engines: flink-2.1.0
TASKMANAGER_OPTIONS=(-Dtaskmanager.numberOfTaskSlots=2)
flink_job -Dparallelism.default=4 -Dslot.request.timeout=12s -Dresourcemanager.standalone.start-up-time=12s <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSequence(0, 1000000).keyBy(id -> id % 50).reduce(Long::sum).name("totals").print();
    env.execute("campaign-totals");
  }
}
JAVA
