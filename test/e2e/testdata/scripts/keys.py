"""Shows what Hadoop, an executor and the JVM's trust store have been given."""
import os
import subprocess
import sys

from pyspark import SparkContext

spark = SparkContext()
hadoop = spark._jsc.hadoopConfiguration()
print("arguments=%s" % sys.argv[1:])
print("hadoop=%s %s" % (hadoop.get("fs.s3a.access.key"), hadoop.get("fs.s3a.secret.key")))
print("executor=%s" % spark.parallelize([0], 1).map(lambda _: os.environ["STOKER_S3_1_SECRET_KEY"] + " " + os.environ["FROM_SCRIPT"]).first())

store = spark._jvm.java.lang.System.getProperty("javax.net.ssl.trustStore")
entries = subprocess.check_output([os.environ["JAVA_HOME"] + "/bin/keytool", "-list", "-keystore", store, "-storepass", "changeit"], text=True)
print("added=%s public=%s" % ("added-1," in entries, entries.count("trustedCertEntry") > 1))
spark.stop()
