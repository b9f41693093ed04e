# Rules for the Prometheus JMX exporter. Spark names each bean NAMESPACE.JOB.(driver|EXECUTOR).SOURCE.METRIC, and since 3.1 gives it a type too.
lowercaseOutputName: true
rules:
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.driver\.(BlockManager|DAGScheduler|jvm|LiveListenerBus)\.([^\s,]+)(?:, type=\w+)?><>Value'
    name: spark_driver_$3_$4
    type: GAUGE
    labels: {app_namespace: $1, app_id: $2}
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.driver\.(DAGScheduler|HiveExternalCatalog|CodeGenerator|LiveListenerBus)\.([^\s,]+)(?:, type=\w+)?><>Count'
    name: spark_driver_$3_$4_count
    type: COUNTER
    labels: {app_namespace: $1, app_id: $2}
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.driver\.\S+\.StreamingMetrics\.streaming\.([^\s,]+)(?:, type=\w+)?><>Value'
    name: spark_streaming_driver_$3
    labels: {app_namespace: $1, app_id: $2}
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.driver\.spark\.streaming\.(\S+)\.([^.,]+)(?:, type=\w+)?><>Value'
    name: spark_structured_streaming_driver_$4
    labels: {app_namespace: $1, app_id: $2, query_name: $3}
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.(driver|\d+)\.executor\.([^\s,]+)(?:, type=\w+)?><>Value'
    name: spark_executor_$4
    type: GAUGE
    labels: {app_namespace: $1, app_id: $2, executor_id: $3}
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.(driver|\d+)\.executor\.([^\s,]+)(?:, type=\w+)?><>Count'
    name: spark_executor_$4_count
    type: COUNTER
    labels: {app_namespace: $1, app_id: $2, executor_id: $3}
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.(\d+)\.(jvm|NettyBlockTransfer)\.([^\s,]+)(?:, type=\w+)?><>Value'
    name: spark_executor_$4_$5
    type: GAUGE
    labels: {app_namespace: $1, app_id: $2, executor_id: $3}
  - pattern: 'metrics<name=([^.]+)\.(\S+)\.(\d+)\.(HiveExternalCatalog|CodeGenerator)\.([^\s,]+)(?:, type=\w+)?><>Count'
    name: spark_executor_$4_$5_count
    type: COUNTER
    labels: {app_namespace: $1, app_id: $2, executor_id: $3}
