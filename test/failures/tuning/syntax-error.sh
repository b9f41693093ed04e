# The script has a syntax error.
# cause: ApplicationFailed
# engines: spark-4.1.2
python_job <<'PYTHON'
print("unclosed"
PYTHON
