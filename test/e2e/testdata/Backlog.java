import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.*;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;

/** Writes what Counter does, from a queue. Each line of /data/load is a time and the records that come a second from then on. */
public class Backlog implements Source<String, Backlog.Offset, Long> {
    public static void main(String[] args) throws Exception {
        String word = args[1];
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        environment.fromSource(new Backlog(), WatermarkStrategy.noWatermarks(), "queue", Types.STRING).uid("queue").setMaxParallelism(1).setParallelism(1)
            .keyBy(String::trim, Types.STRING)
            // One subtask takes ten records a second.
            .map(record -> {
                Thread.sleep(100);
                return record.trim() + " " + word;
            }).returns(Types.STRING).name("work").uid("work")
            .sinkTo(FileSink.forRowFormat(new Path(args[0]), new SimpleStringEncoder<String>())
                .withBucketAssigner(new BasePathBucketAssigner<>())
                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                .build()).uid("files");
        environment.execute();
    }

    static long arrived() {
        try {
            long sum = 0, until = System.currentTimeMillis();
            List<String> lines = Files.readAllLines(java.nio.file.Path.of("/data/load"));
            for (int i = lines.size() - 1; i >= 0; i--) {
                String[] words = lines.get(i).split(" ");
                sum += (until - Long.parseLong(words[0])) * Long.parseLong(words[1]);
                until = Long.parseLong(words[0]);
            }
            return sum / 1000;
        } catch (java.io.IOException cause) {
            throw new java.io.UncheckedIOException(cause);
        }
    }

    static class Offset implements SourceSplit {
        final long next;
        Offset(long next) { this.next = next; }
        public String splitId() { return "only"; }
    }

    static class Reader implements SourceReader<String, Offset> {
        // Large records keep the backlog in the queue, and out of Flink's buffers.
        static final String PADDING = " ".repeat(24 * 1024);
        volatile long next;

        public InputStatus pollNext(ReaderOutput<String> output) {
            if (next >= arrived()) {
                return InputStatus.NOTHING_AVAILABLE;
            }
            output.collect(next++ + PADDING);
            return InputStatus.MORE_AVAILABLE;
        }
        public CompletableFuture<Void> isAvailable() {
            return CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, Runnable::run));
        }
        public List<Offset> snapshotState(long checkpoint) { return List.of(new Offset(next)); }
        public void addSplits(List<Offset> restored) { next = restored.get(0).next; }
        public void start() {}
        public void notifyNoMoreSplits() {}
        public void close() {}
    }

    /** The one reader keeps its own offset, so there is nothing to hand out. */
    static class Idle implements SplitEnumerator<Offset, Long> {
        public Long snapshotState(long checkpoint) { return 0L; }
        public void start() {}
        public void handleSplitRequest(int subtask, String host) {}
        public void addSplitsBack(List<Offset> splits, int subtask) {}
        public void addReader(int subtask) {}
        public void close() {}
    }

    public SourceReader<String, Offset> createReader(SourceReaderContext context) {
        Reader reader = new Reader();
        context.metricGroup().setPendingRecordsGauge(() -> arrived() - reader.next);
        return reader;
    }
    public Boundedness getBoundedness() { return Boundedness.CONTINUOUS_UNBOUNDED; }
    public SplitEnumerator<Offset, Long> createEnumerator(SplitEnumeratorContext<Offset> context) { return new Idle(); }
    public SplitEnumerator<Offset, Long> restoreEnumerator(SplitEnumeratorContext<Offset> context, Long state) { return new Idle(); }
    public SimpleVersionedSerializer<Offset> getSplitSerializer() { return asLong(offset -> offset.next, Offset::new); }
    public SimpleVersionedSerializer<Long> getEnumeratorCheckpointSerializer() { return asLong(state -> state, state -> state); }

    static <T> SimpleVersionedSerializer<T> asLong(java.util.function.ToLongFunction<T> write, java.util.function.LongFunction<T> read) {
        return new SimpleVersionedSerializer<>() {
            public int getVersion() { return 1; }
            public byte[] serialize(T value) { return ByteBuffer.allocate(8).putLong(write.applyAsLong(value)).array(); }
            public T deserialize(int version, byte[] bytes) { return read.apply(ByteBuffer.wrap(bytes).getLong()); }
        };
    }
}
