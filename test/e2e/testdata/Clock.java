import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;

/** Counts like examples/counter, and ends each line with the time at which the record was processed. */
public class Clock {
  public static void main(String[] args) throws Exception {
    String word = args[1];
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    environment.fromSequence(0, 1_000_000_000).uid("numbers")
        .map(number -> {
          Thread.sleep(100);
          return number + " " + word + " " + System.currentTimeMillis();
        }).returns(Types.STRING)
        .sinkTo(FileSink.forRowFormat(new Path(args[0]), new SimpleStringEncoder<String>())
            .withBucketAssigner(new BasePathBucketAssigner<>())
            .withRollingPolicy(OnCheckpointRollingPolicy.build())
            .build()).uid("files");
    environment.execute();
  }
}
