# The executor's JVM exits because a thread outside the task has filled its heap.
# cause: ExecutorOutOfMemory
# engines: spark-4.1.2
java_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.range(1).javaRDD().foreach(id -> {
      new Thread(() -> System.out.println(new long[200 << 20].length)).start();
      Thread.sleep(20_000);
    });
  }
}
JAVA
