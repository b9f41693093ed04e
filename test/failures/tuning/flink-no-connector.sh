# The image lacks the Kafka connector.
# cause: MissingConnector
# engines: flink-1.20.0 flink-2.1.0
TASKMANAGERS=0 flink_job <<'JAVA'
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
public class Main {
  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    var tables = org.apache.flink.table.api.bridge.java.StreamTableEnvironment.create(env);
    tables.executeSql("CREATE TABLE orders (id INT) WITH ('connector' = 'kafka', 'properties.sasl.password' = 'tiger-1234')");
    tables.executeSql("SELECT * FROM orders").print();
  }
}
JAVA
