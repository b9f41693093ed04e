# The side of a join that is broadcast exceeds the limit that Spark has for any heap.
# cause: BroadcastFailed
# engines: spark-4.1.2
java_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 --conf spark.sql.maxBroadcastTableSize=1m <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    var large = spark.range(0, 200_000, 1, 8).selectExpr("cast(id AS string) key");
    spark.range(10).selectExpr("cast(id AS string) key").join(functions.broadcast(large), "key").show();
  }
}
JAVA
