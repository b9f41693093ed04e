# The user ID has no entry in /etc/passwd.
# cause: UserHasNoName
# engines: spark-3.5.5 spark-4.1.2
echo 'from pyspark.sql import SparkSession; SparkSession.builder.getOrCreate().read.text("job.py").count()' >job.py
setpriv --reuid 1000710000 --regid 0 --clear-groups spark-submit --master 'local[1]' \
  --conf spark.jars.ivy=/tmp/ivy job.py
