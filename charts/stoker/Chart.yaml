apiVersion: v2
name: stoker
description: A Kubernetes operator for Apache Spark and Apache Flink, with no JVM and no pod webhook
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [spark, flink, operator]
annotations:
  artifacthub.io/license: Apache-2.0
