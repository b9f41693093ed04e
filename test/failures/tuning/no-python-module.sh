# The driver lacks a Python module.
# cause: MissingDependency
# engines: spark-3.5.5 spark-4.1.2
python_job <<'PYTHON'
import great_expectations
PYTHON
