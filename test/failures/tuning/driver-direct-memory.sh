# The driver runs out of direct memory.
# cause: OutOfMemory
# engines: spark-4.1.2
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    java.nio.ByteBuffer.allocateDirect(1 << 30);
  }
}
JAVA
