# The object store refuses the job's expired session token when the job uploads its manifest.
# cause: AccessDenied
# engines: spark-4.1.2
cat >store.py <<'PYTHON'
from http.server import BaseHTTPRequestHandler, HTTPServer
class Store(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        body = b"<Error><Code>ExpiredToken</Code><Message>The provided token has expired.</Message></Error>"
        self.send_response(400)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)
HTTPServer(("127.0.0.1", 9000), Store).serve_forever()
PYTHON
python3 store.py >store.log 2>&1 &
export PYSPARK_PYTHON=/opt/python3.10/bin/python3 AWS_EC2_METADATA_DISABLED=true AWS_DEFAULT_REGION=us-east-1
export AWS_ACCESS_KEY_ID=example AWS_SECRET_ACCESS_KEY=example AWS_SESSION_TOKEN=example
python_job <<'PYTHON'
import json, logging, time
import boto3
from pyspark.sql import SparkSession

logging.basicConfig(level=logging.INFO, format="[%(asctime)s] %(levelname)s - %(message)s")

class PublishError(Exception):
    pass

def publish(path, attempts=3):
    s3 = boto3.client("s3", endpoint_url="http://127.0.0.1:9000")
    for attempt in range(1, attempts + 1):
        try:
            return s3.upload_file(path, "exports", "customers/manifest.json")
        except Exception as error:
            if attempt == attempts:
                raise PublishError(f"could not publish {path} after {attempts} attempts") from error
            logging.warning("upload attempt %d failed, retrying", attempt)
            time.sleep(0.5)

with SparkSession.builder.appName("customer-export").getOrCreate() as spark:
    with open("manifest.json", "w") as manifest:
        json.dump({"rows": spark.range(5000).where("id % 3 = 0").count()}, manifest)
    publish("manifest.json")
PYTHON
