import org.apache.spark.sql.connect.SparkSession;

/** Asks the Spark Connect server at a URL for a sum. */
public class Query {
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().remote(args[0]).create();
    System.out.println("sum=" + spark.sql("select sum(id) from range(0, 5, 1, 2)").collectAsList().get(0).getLong(0));
    System.exit(0);
  }
}
