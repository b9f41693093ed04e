import java.util.List;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;

/** Counts into files that are committed with each checkpoint. Takes their folder, a word for each line, and maybe "brief". */
public class Counter {
    public static void main(String[] args) throws Exception {
        String word = args[1];
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        environment.fromSequence(0, List.of(args).contains("brief") ? 9 : 1_000_000_000).uid("numbers")
            .map(number -> {
                Thread.sleep(100);
                return number + " " + word;
            }).returns(Types.STRING)
            .sinkTo(FileSink.forRowFormat(new Path(args[0]), new SimpleStringEncoder<String>())
                .withBucketAssigner(new BasePathBucketAssigner<>())
                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                .build()).uid("files");
        environment.execute();
    }
}
