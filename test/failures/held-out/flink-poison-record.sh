# One line of the input is cut short, and the job restarts on it until it is killed.
# cause: ApplicationFailed
# engines: flink-2.1.0
mkdir trips
printf '{"trip":1,"fare":12.5}\n{"trip":2,"fare":8.0}\n{"trip":3,"fa\n{"trip":4,"fare":3.2}\n' >trips/part-0.json
FLINK_SECONDS=30 flink_job -Dexecution.checkpointing.interval=2s \
  -Dexecution.checkpointing.dir=file:///opt/job/checkpoints <<'JAVA'
import org.apache.flink.table.api.*;
public class Main {
  public static void main(String[] args) {
    var tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    tables.executeSql("CREATE TABLE trips (trip BIGINT, fare DOUBLE) WITH ('connector' = 'filesystem',"
        + " 'path' = '/opt/job/trips', 'format' = 'json', 'source.monitor-interval' = '5s')");
    tables.executeSql("CREATE TABLE fares (total DOUBLE) WITH ('connector' = 'blackhole')");
    tables.executeSql("INSERT INTO fares SELECT SUM(fare) FROM trips");
  }
}
JAVA
