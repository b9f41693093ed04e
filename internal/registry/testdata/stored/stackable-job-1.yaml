apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  name: tally
  namespace: jobs
  uid: uid-of-tally
spec:
  args:
  - --day 'two words'
  deps:
    packages:
    - com.example:extra:1
  driver:
    config:
      affinity:
        nodeSelector:
          pool: batch
      resources:
        cpu:
          max: 2
          min: 500m
        memory:
          limit: 2Gi
      volumeMounts:
      - mountPath: /data
        name: data
  env:
  - name: MODE
    value: nightly
  executor:
    config:
      affinity:
        nodeSelector:
          pool: batch
      resources:
        cpu:
          max: 2
          min: 500m
        memory:
          limit: 2Gi
      volumeMounts:
      - mountPath: /data
        name: data
    replicas: 3
  mainApplicationFile: local:///srv/tally.jar
  mainClass: com.example.Tally
  mode: cluster
  sparkConf:
    spark.sql.shuffle.partitions: "8"
  sparkImage:
    custom: registry.example.com/tally:1
    productVersion: 4.1.2
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data
status:
  attempts:
  - driverPod: tally-driver
    driverUID: pod-1
    number: 1
    runningTime: "2026-01-01T00:00:00Z"
    startTime: "2026-01-01T00:00:00Z"
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "True"
    type: Ready
  lifecycle:
    activeSince: "2026-01-01T00:00:00Z"
    executions: 1
    fingerprint: v1:4c25b37e54bff6e55453266767a5a9c6
    message: runs
    phase: Running
    reason: DriverRunning
    submissions: 1
  observedGeneration: 1
  phase: Running
