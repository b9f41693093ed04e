# Estimates pi each night.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata:
  name: nightly
spec:
  schedule: "30 2 * * *"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  template:
    type: Python
    sparkVersion: 4.1.2
    image: apache/spark:4.1.2
    mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
