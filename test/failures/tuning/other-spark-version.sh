# The jar calls a method that this version of Spark lacks.
# cause: VersionMismatch
# engines: spark-3.5.5
mkdir -p classes stub
echo 'package org.apache.spark.sql; public class SparkSession { public static void useDefaults() {} }' >stub/SparkSession.java
javac -d stub stub/SparkSession.java
cat >Main.java <<'JAVA'
public class Main {
  public static void main(String[] args) { org.apache.spark.sql.SparkSession.useDefaults(); }
}
JAVA
javac -cp stub -d classes Main.java
package
submit --class Main job.jar
