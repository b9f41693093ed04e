# A web service has a certificate that the image does not trust.
# cause: ConnectionFailed
# engines: spark-3.5.5
openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=localhost 2>/dev/null
openssl s_server -accept 127.0.0.1:8443 -key key.pem -cert certificate.pem -www >/dev/null 2>&1 &
python_job <<'PYTHON'
import urllib.request
urllib.request.urlopen("https://127.0.0.1:8443")
PYTHON
