import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;

/**
 * Loads the classes that most Flink jobs use: a source, keyed state, checkpoints and a sink that commits. Janino, which
 * comes with Flink, compiles it.
 */
public class FlinkTraining {
  public static void main(String[] arguments) throws Exception {
    TableEnvironment tables = TableEnvironmentImpl.create(EnvironmentSettings.newInstance().build());
    tables.executeSql("CREATE TABLE numbers (number INT, seen AS PROCTIME()) "
        + "WITH ('connector' = 'datagen', 'number-of-rows' = '200', 'rows-per-second' = '100')");
    tables.executeSql("CREATE TABLE files (number INT) WITH ('connector' = 'filesystem', 'format' = 'raw', "
        + "'path' = 'file://" + System.getenv("STOKER_TRAINING") + "/output')");
    tables.executeSql("INSERT INTO files SELECT number FROM "
        + "(SELECT number, ROW_NUMBER() OVER (PARTITION BY number ORDER BY seen) AS place FROM numbers) WHERE place = 1");

    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment();
    streams.fromSequence(1L, 2L).rebalance().print();
    streams.getStreamGraph().getJobGraph();
  }
}
