# An operator's batches of direct buffers use up the TaskManager's off-heap memory.
# cause: ExecutorOutOfMemory
# engines: flink-1.20.0
flink_job -Drestart-strategy.type=fixed-delay -Drestart-strategy.fixed-delay.attempts=2 <<'JAVA'
import java.nio.ByteBuffer;
import java.util.*;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.RichSinkFunction;
public class Main {
  public static class TenantWriter extends RichSinkFunction<Long> {
    final Map<Long, ByteBuffer> batches = new HashMap<>();
    public void invoke(Long event, Context context) {
      batches.computeIfAbsent(event % 500, tenant -> ByteBuffer.allocateDirect(8 << 20)).putLong(event);
    }
  }
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSequence(0, 100000).addSink(new TenantWriter()).name("tenant-writer");
    env.execute("tenant-fanout");
  }
}
JAVA
