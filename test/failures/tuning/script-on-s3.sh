# The script is on S3, and the image has no connector for S3.
# cause: MissingConnector
# engines: spark-3.5.5 spark-4.1.2
submit s3a://bucket/tally.py
