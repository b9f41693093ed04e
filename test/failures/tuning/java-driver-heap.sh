# The job's own code fills the driver's heap.
# cause: OutOfMemory
# engines: spark-4.1.2
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    var blocks = new java.util.ArrayList<long[]>();
    while (true) blocks.add(new long[8 << 20]);
  }
}
JAVA
