# Estimates pi with PySpark, on one executor.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: pi
spec:
  type: Python
  sparkVersion: 4.1.2
  image: apache/spark:4.1.2
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  driver:
    coreRequest: 100m
    memory: 512m
  executor:
    instances: 1
    coreRequest: 100m
    memory: 512m
