# Nothing listens at the address of a web service.
# cause: ConnectionFailed
# engines: spark-4.1.2
python_job <<'PYTHON'
import urllib.request
urllib.request.urlopen("http://127.0.0.1:8020/latest")
PYTHON
