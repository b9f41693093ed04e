# The name of a web service does not resolve.
# cause: UnknownHost
# engines: spark-3.5.5
python_job <<'PYTHON'
import urllib.request
urllib.request.urlopen("http://rates.invalid/latest")
PYTHON
