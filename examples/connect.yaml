# A Spark Connect server, at sc://sql-server:15002.
apiVersion: sparkoperator.k8s.io/v1alpha1
kind: SparkConnect
metadata:
  name: sql
spec:
  sparkVersion: 4.1.2
  image: apache/spark:4.1.2
  executor:
    instances: 1
