# The session token has expired.
# cause: AccessDenied
# engines: spark-4.1.2
cat >store.py <<'PYTHON'
from http.server import BaseHTTPRequestHandler, HTTPServer
class Store(BaseHTTPRequestHandler):
    def do_GET(self):
        body = b"<Error><Code>ExpiredToken</Code><Message>The provided token has expired.</Message></Error>"
        self.send_response(400)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
HTTPServer(("127.0.0.1", 9000), Store).serve_forever()
PYTHON
python3 store.py 2>/dev/null &
export AWS_ACCESS_KEY_ID=example AWS_SECRET_ACCESS_KEY=example
export PYSPARK_PYTHON=/opt/python3.10/bin/python3 AWS_EC2_METADATA_DISABLED=true
python_job <<'PYTHON'
import boto3
boto3.client("s3", endpoint_url="http://127.0.0.1:9000").get_object(Bucket="lake", Key="orders")
PYTHON
