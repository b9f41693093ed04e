# Generated from internal/registry by `make generate`.
kinds:
- api: kubeflow
  crd: sparkapplications.sparkoperator.k8s.io
  engine: spark
  group: sparkoperator.k8s.io
  plural: sparkapplications
  version: v1beta2
  webhookPath: /validate-sparkoperator-k8s-io-v1beta2-sparkapplication
- api: kubeflow
  crd: scheduledsparkapplications.sparkoperator.k8s.io
  engine: spark
  group: sparkoperator.k8s.io
  plural: scheduledsparkapplications
  version: v1beta2
  webhookPath: /validate-sparkoperator-k8s-io-v1beta2-scheduledsparkapplication
- api: kubeflow
  crd: sparkconnects.sparkoperator.k8s.io
  engine: spark
  group: sparkoperator.k8s.io
  plural: sparkconnects
  version: v1alpha1
  webhookPath: /validate-sparkoperator-k8s-io-v1alpha1-sparkconnect
- api: flink
  crd: flinkdeployments.flink.apache.org
  engine: flink
  group: flink.apache.org
  hasScale: true
  plural: flinkdeployments
  version: v1beta1
  webhookPath: /validate-flink-apache-org-v1beta1-flinkdeployment
- api: flink
  crd: flinksessionjobs.flink.apache.org
  engine: flink
  group: flink.apache.org
  plural: flinksessionjobs
  version: v1beta1
  webhookPath: /validate-flink-apache-org-v1beta1-flinksessionjob
- api: flink
  crd: flinkstatesnapshots.flink.apache.org
  engine: flink
  group: flink.apache.org
  plural: flinkstatesnapshots
  version: v1beta1
  webhookPath: /validate-flink-apache-org-v1beta1-flinkstatesnapshot
- api: flink
  crd: flinkbluegreendeployments.flink.apache.org
  engine: flink
  group: flink.apache.org
  plural: flinkbluegreendeployments
  version: v1beta1
  webhookPath: /validate-flink-apache-org-v1beta1-flinkbluegreendeployment
- api: apache
  crd: sparkapplications.spark.apache.org
  engine: spark
  group: spark.apache.org
  plural: sparkapplications
  version: v1
  webhookPath: /validate-spark-apache-org-v1-sparkapplication
- api: apache
  crd: sparkclusters.spark.apache.org
  engine: spark
  group: spark.apache.org
  plural: sparkclusters
  version: v1
  webhookPath: /validate-spark-apache-org-v1-sparkcluster
- api: stackable
  crd: sparkapplications.spark.stackable.tech
  engine: spark
  group: spark.stackable.tech
  plural: sparkapplications
  version: v1alpha1
  webhookPath: /validate-spark-stackable-tech-v1alpha1-sparkapplication
- api: stackable
  crd: sparkapptemplates.spark.stackable.tech
  engine: spark
  group: spark.stackable.tech
  plural: sparkapptemplates
  version: v1alpha1
  webhookPath: /validate-spark-stackable-tech-v1alpha1-sparkapplicationtemplate
- api: stackable
  crd: sparkhistoryservers.spark.stackable.tech
  engine: spark
  group: spark.stackable.tech
  plural: sparkhistoryservers
  version: v1alpha1
  webhookPath: /validate-spark-stackable-tech-v1alpha1-sparkhistoryserver
- api: stackable
  crd: sparkconnectservers.spark.stackable.tech
  engine: spark
  group: spark.stackable.tech
  plural: sparkconnectservers
  version: v1alpha1
  webhookPath: /validate-spark-stackable-tech-v1alpha1-sparkconnectserver
