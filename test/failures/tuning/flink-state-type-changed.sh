# The type of an operator's state has changed since the checkpoint.
# cause: IncompatibleState
# engines: flink-1.20.0 flink-2.1.0
options=(-Dexecution.checkpointing.dir=file:///opt/job/state -Drestart-strategy.type=none
  -Dexecution.checkpointing.externalized-checkpoint-retention=RETAIN_ON_CANCELLATION)
compile <<'JAVA'
import org.apache.flink.api.common.functions.*;
import org.apache.flink.api.common.state.*;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  static class Count extends RichMapFunction<Long, Long> {
    ValueState<Long> last;
    public void open(OpenContext context) {
      last = getRuntimeContext().getState(new ValueStateDescriptor<>("last", Long.class));
    }
    public Long map(Long n) throws Exception {
      last.update(Long.valueOf(n));
      return n;
    }
  }
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(200);
    env.fromSequence(0, Long.MAX_VALUE).map(n -> { Thread.sleep(1); return n; })
      .keyBy(n -> n % 2).map(new Count()).uid("count").print();
    env.execute();
  }
}
JAVA
FLINK_SECONDS=12 flink_cluster "${options[@]}" >first-run.log 2>&1
pkill -KILL java
checkpoint=$(dirname "$(ls -t state/*/chk-*/_metadata | head -n 1)")
flink_job "${options[@]}" --fromSavepoint "/opt/job/$checkpoint" <<'JAVA'
import org.apache.flink.api.common.functions.*;
import org.apache.flink.api.common.state.*;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  static class Count extends RichMapFunction<Long, Long> {
    ValueState<String> last;
    public void open(OpenContext context) {
      last = getRuntimeContext().getState(new ValueStateDescriptor<>("last", String.class));
    }
    public Long map(Long n) throws Exception {
      last.update(String.valueOf(n));
      return n;
    }
  }
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(200);
    env.fromSequence(0, 3000).map(n -> { Thread.sleep(1); return n; })
      .keyBy(n -> n % 2).map(new Count()).uid("count").print();
    env.execute();
  }
}
JAVA
