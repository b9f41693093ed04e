import org.apache.spark.sql.SparkSession;

/** Loads the classes that most Spark jobs use. Janino, which comes with Spark, compiles it, so it has no generics. */
public class SparkTraining {
  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().config("spark.sql.shuffle.partitions", "2").getOrCreate();
    String folder = "file://" + System.getenv("STOKER_TRAINING");
    spark.sql("select id, id % 7 as key, concat('row ', id) as text, current_date() as day from range(1000)")
        .write().parquet(folder + "/parquet");
    spark.read().parquet(folder + "/parquet").cache().createOrReplaceTempView("numbers");
    spark.sql("select key, count(*) as size, max(text) as last from numbers group by key").createOrReplaceTempView("keys");
    spark.sql("select *, rank() over (partition by key order by id) from numbers join keys using (key) order by id")
        .limit(10).write().json(folder + "/json");
    spark.read().json(folder + "/json").show();
    spark.stop();
  }
}
