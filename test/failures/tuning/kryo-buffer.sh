# A value exceeds the largest buffer of Kryo.
# cause: InvalidConfiguration
# engines: spark-3.5.5
java_job --conf spark.serializer=org.apache.spark.serializer.KryoSerializer --conf spark.kryoserializer.buffer.max=1m <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.createDataset(java.util.List.of(new long[4 << 20]), Encoders.kryo(long[].class)).count();
  }
}
JAVA
