# The job prints only the text of an exception, and exits with a code of its own.
# cause: ConnectionFailed
# engines: spark-4.1.2
python_job <<'PYTHON'
import socket, sys
try:
    socket.create_connection(("127.0.0.1", 5432))
except OSError as error:
    print(f"cannot reach the database: {error}")
    sys.exit(2)
PYTHON
