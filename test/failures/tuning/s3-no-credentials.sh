# The pod has no cloud credentials.
# cause: AccessDenied
# engines: spark-4.1.2
export PYSPARK_PYTHON=/opt/python3.10/bin/python3 AWS_EC2_METADATA_DISABLED=true
python_job <<'PYTHON'
import boto3
boto3.client("s3", endpoint_url="http://127.0.0.1:9000").get_object(Bucket="lake", Key="orders")
PYTHON
