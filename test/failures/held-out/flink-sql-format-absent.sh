# A SQL job writes Parquet, but the image has no Parquet format.
# cause: MissingConnector
# engines: flink-2.1.0
flink_job <<'JAVA'
import org.apache.flink.table.api.*;
import org.slf4j.*;
public class Main {
  static final Logger LOG = LoggerFactory.getLogger("com.example.SqlRunner");
  public static void main(String[] args) {
    var tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    String[] script = {
      "CREATE TABLE readings (sensor INT, reading DOUBLE) WITH ('connector' = 'datagen')",
      "CREATE TABLE archive (sensor INT, reading DOUBLE) WITH ('connector' = 'filesystem', 'path' = '/opt/job/archive', 'format' = 'parquet')",
      "INSERT INTO archive SELECT * FROM readings"};
    for (int i = 0; i < script.length; i++) {
      LOG.info("Executing: {}", script[i]);
      try {
        tables.executeSql(script[i]);
      } catch (RuntimeException e) {
        throw new IllegalStateException("Statement " + (i + 1) + " failed", e);
      }
    }
  }
}
JAVA
