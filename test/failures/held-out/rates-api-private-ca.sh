# Tasks call an HTTPS service whose certificate is not in the JVM's trust store.
# cause: ConnectionFailed
# engines: spark-3.5.5
openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost >openssl.log 2>&1
openssl s_server -accept 127.0.0.1:8443 -key key.pem -cert cert.pem -www >server.log 2>&1 &
java_job <<'JAVA'
import java.io.*;
import java.net.URL;
import org.apache.spark.sql.*;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.slf4j.*;
public class Main {
  static final Logger LOG = LoggerFactory.getLogger("com.example.RatesClient");
  static String rate(String currency) throws InterruptedException {
    IOException last = null;
    for (int attempt = 1; attempt <= 3; attempt++) {
      try (InputStream in = new URL("https://localhost:8443/rates/" + currency).openStream()) {
        return new String(in.readAllBytes());
      } catch (IOException e) {
        last = e;
        LOG.warn("Rate lookup for {} failed (attempt {}/3)", currency, attempt);
        Thread.sleep(200L * attempt);
      }
    }
    throw new IllegalStateException("No exchange rate for " + currency, last);
  }
  public static void main(String[] args) {
    try (SparkSession spark = SparkSession.builder().appName("convert-currency").getOrCreate()) {
      spark.udf().register("rate", (UDF1<String, String>) Main::rate, DataTypes.StringType);
      spark.sql("SELECT id, rate(if(id % 2 = 0, 'EUR', 'GBP')) AS rate FROM range(10)").write().json("out/converted");
    }
  }
}
JAVA
