# A stateful job on one node. /data is where its jar is, and where its state and its output go; on a real cluster, that is an object store.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: counter
spec:
  image: flink:2.1.0
  flinkVersion: v2_1
  flinkConfiguration:
    execution.checkpointing.interval: 1 s
    state.checkpoints.dir: file:///data/checkpoints
    state.savepoints.dir: file:///data/savepoints
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, hostPath: {path: /srv/counter}}]
  jobManager:
    resources: {requests: {cpu: 100m, memory: 1024m}, limits: {cpu: 2}}
  taskManager:
    resources: {requests: {cpu: 100m, memory: 1024m}, limits: {cpu: 2}}
  job:
    jarURI: local:///data/counter.jar
    args: [/data/output, first]
    upgradeMode: savepoint
