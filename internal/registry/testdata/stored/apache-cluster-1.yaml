# The annotation is that of its objects.
apiVersion: spark.apache.org/v1
kind: SparkCluster
metadata:
  annotations:
    stoker.dev/fingerprint: v1:c2234816b16d0496aab34a7ca04f3274
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  name: tally
  namespace: jobs
  uid: uid-of-tally
spec:
  clusterTolerations:
    instanceConfig:
      initWorkers: 1
      maxWorkers: 1
      minWorkers: 1
  runtimeVersions:
    sparkVersion: 4.1.2
  sparkConf:
    spark.a: b
  workerSpec:
    statefulSetSpec:
      minReadySeconds: 5
