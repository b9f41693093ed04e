# Generated from internal/rbac and the descriptors by `make generate`.
declarationsPerPolicy: 20
grants:
- identity: operator
  rules:
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkapplications
    verbs:
    - list
    - watch
    - get
    - delete
    - patch
    - create
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkapplications/status
    verbs:
    - update
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkapplications/finalizers
    verbs:
    - update
  - apiGroups:
    - networking.k8s.io
    resources:
    - ingresses
    verbs:
    - create
    - get
    - list
    - watch
    - delete
    - patch
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - scheduledsparkapplications
    verbs:
    - list
    - watch
    - get
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - scheduledsparkapplications/status
    verbs:
    - update
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - scheduledsparkapplications/finalizers
    verbs:
    - update
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkconnects
    verbs:
    - list
    - watch
    - get
    - patch
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkconnects/status
    verbs:
    - update
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkconnects/finalizers
    verbs:
    - update
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - update
  scope: jobs
  when:
  - kubeflow
- identity: operator
  rules:
  - apiGroups:
    - scheduling.volcano.sh
    resources:
    - podgroups
    verbs:
    - create
    - get
    - list
    - watch
    - delete
    - patch
  - apiGroups:
    - scheduling.x-k8s.io
    resources:
    - podgroups
    verbs:
    - create
    - get
    - list
    - watch
    - delete
    - patch
  scope: jobs
  when:
  - kubeflow
  - batch-scheduling
- identity: server
  rules:
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkapplications
    verbs:
    - list
    - watch
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkconnects
    verbs:
    - list
    - watch
  scope: jobs
  when:
  - kubeflow
  - history
- identity: server
  rules:
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkapplications
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - scheduledsparkapplications
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkconnects
    verbs:
    - get
    - list
    - watch
  scope: jobs
  when:
  - kubeflow
  - console
- identity: operator
  rules:
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - sparkapplications.sparkoperator.k8s.io
    - scheduledsparkapplications.sparkoperator.k8s.io
    - sparkconnects.sparkoperator.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
  scope: cluster
  when:
  - kubeflow
  - cluster-wide
- identity: operator
  rules:
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkdeployments
    verbs:
    - list
    - watch
    - get
    - patch
    - create
    - delete
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkdeployments/status
    verbs:
    - update
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkdeployments/finalizers
    verbs:
    - update
  - apiGroups:
    - apps
    resources:
    - deployments
    verbs:
    - list
    - watch
    - create
    - patch
    - get
    - delete
  - apiGroups:
    - apps
    resources:
    - replicasets
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
    - create
    - delete
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - list
    - watch
    - create
    - get
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - list
    - watch
    - create
    - get
    - patch
    - delete
  - apiGroups:
    - networking.k8s.io
    resources:
    - ingresses
    verbs:
    - list
    - watch
    - create
    - get
    - delete
    - update
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - list
  - apiGroups:
    - flink.apache.org
    resources:
    - flinksessionjobs
    verbs:
    - list
    - watch
    - get
    - patch
  - apiGroups:
    - flink.apache.org
    resources:
    - flinksessionjobs/status
    verbs:
    - update
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkstatesnapshots
    verbs:
    - list
    - watch
    - get
    - patch
    - create
    - delete
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkstatesnapshots/status
    verbs:
    - update
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkbluegreendeployments
    verbs:
    - list
    - watch
    - get
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkbluegreendeployments/status
    verbs:
    - update
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkbluegreendeployments/finalizers
    verbs:
    - update
  scope: jobs
  when:
  - flink
- identity: operator
  rules:
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - get
  scope: jobs
  when:
  - flink
  - flink-rest-tls
- identity: server
  rules:
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkdeployments
    verbs:
    - list
    - watch
  - apiGroups:
    - flink.apache.org
    resources:
    - flinksessionjobs
    verbs:
    - list
    - watch
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkbluegreendeployments
    verbs:
    - list
    - watch
  scope: jobs
  when:
  - flink
  - history
- identity: server
  rules:
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkdeployments
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - flink.apache.org
    resources:
    - flinksessionjobs
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkstatesnapshots
    verbs:
    - list
  - apiGroups:
    - flink.apache.org
    resources:
    - flinkbluegreendeployments
    verbs:
    - get
    - list
    - watch
  scope: jobs
  when:
  - flink
  - console
- identity: operator
  rules:
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - flinkdeployments.flink.apache.org
    - flinksessionjobs.flink.apache.org
    - flinkstatesnapshots.flink.apache.org
    - flinkbluegreendeployments.flink.apache.org
    resources:
    - customresourcedefinitions
    verbs:
    - get
  scope: cluster
  when:
  - flink
  - cluster-wide
- identity: operator
  rules:
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkapplications
    verbs:
    - list
    - watch
    - get
    - delete
    - patch
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkapplications/status
    verbs:
    - update
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkapplications/finalizers
    verbs:
    - update
  - apiGroups:
    - networking.k8s.io
    resources:
    - ingresses
    verbs:
    - create
    - get
    - list
    - watch
    - delete
    - patch
  - apiGroups:
    - gateway.networking.k8s.io
    resources:
    - httproutes
    verbs:
    - create
    - get
    - list
    - watch
    - delete
    - patch
  - apiGroups:
    - gateway.networking.k8s.io
    resources:
    - grpcroutes
    verbs:
    - create
    - get
    - list
    - watch
    - delete
    - patch
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkclusters
    verbs:
    - list
    - watch
    - get
    - patch
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkclusters/status
    verbs:
    - update
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkclusters/finalizers
    verbs:
    - update
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - update
  - apiGroups:
    - apps
    resources:
    - statefulsets
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - delete
    - patch
  - apiGroups:
    - autoscaling
    resources:
    - horizontalpodautoscalers
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - delete
    - patch
  - apiGroups:
    - policy
    resources:
    - poddisruptionbudgets
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - delete
    - patch
  - apiGroups:
    - networking.k8s.io
    resources:
    - networkpolicies
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - delete
    - patch
  scope: jobs
  when:
  - apache
- identity: operator
  rules:
  - apiGroups:
    - kueue.x-k8s.io
    resources:
    - workloads
    verbs:
    - create
    - get
    - list
    - watch
    - delete
    - patch
  - apiGroups:
    - kueue.x-k8s.io
    resources:
    - workloads/status
    verbs:
    - patch
  scope: jobs
  when:
  - apache
  - kueue
- identity: operator
  rules:
  - apiGroups:
    - kueue.x-k8s.io
    resources:
    - resourceflavors
    verbs:
    - get
  - apiGroups:
    - kueue.x-k8s.io
    resources:
    - workloadpriorityclasses
    verbs:
    - get
  scope: cluster
  when:
  - apache
  - kueue
- identity: server
  rules:
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkapplications
    verbs:
    - list
    - watch
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkclusters
    verbs:
    - list
    - watch
  scope: jobs
  when:
  - apache
  - history
- identity: server
  rules:
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkapplications
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - spark.apache.org
    resources:
    - sparkclusters
    verbs:
    - get
    - list
    - watch
  scope: jobs
  when:
  - apache
  - console
- identity: operator
  rules:
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - sparkapplications.spark.apache.org
    - sparkclusters.spark.apache.org
    resources:
    - customresourcedefinitions
    verbs:
    - get
  scope: cluster
  when:
  - apache
  - cluster-wide
- identity: operator
  rules:
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapplications
    verbs:
    - list
    - watch
    - get
    - patch
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapplications/status
    verbs:
    - update
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapplications/finalizers
    verbs:
    - update
  - apiGroups:
    - batch
    resources:
    - jobs
    verbs:
    - get
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapptemplates
    verbs:
    - get
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkhistoryservers
    verbs:
    - list
    - watch
    - get
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkhistoryservers/status
    verbs:
    - update
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkhistoryservers/finalizers
    verbs:
    - update
  - apiGroups:
    - apps
    resources:
    - statefulsets
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - delete
    - patch
  - apiGroups:
    - policy
    resources:
    - poddisruptionbudgets
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - delete
    - patch
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - update
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkconnectservers
    verbs:
    - list
    - watch
    - get
    - patch
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkconnectservers/status
    verbs:
    - update
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkconnectservers/finalizers
    verbs:
    - update
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - update
  - apiGroups:
    - s3.stackable.tech
    resources:
    - s3connections
    verbs:
    - get
  - apiGroups:
    - s3.stackable.tech
    resources:
    - s3buckets
    verbs:
    - get
  scope: jobs
  when:
  - stackable
- identity: server
  rules:
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapplications
    verbs:
    - list
    - watch
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkhistoryservers
    verbs:
    - list
    - watch
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkconnectservers
    verbs:
    - list
    - watch
  scope: jobs
  when:
  - stackable
  - history
- identity: server
  rules:
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapplications
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkhistoryservers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkconnectservers
    verbs:
    - get
    - list
    - watch
  scope: jobs
  when:
  - stackable
  - console
- identity: operator
  rules:
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - list
  scope: jobs
  when:
  - stackable
  - secrets-by-label
- identity: operator
  rules:
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - sparkapplications.spark.stackable.tech
    - sparkhistoryservers.spark.stackable.tech
    - sparkconnectservers.spark.stackable.tech
    resources:
    - customresourcedefinitions
    verbs:
    - get
  scope: cluster
  when:
  - stackable
  - cluster-wide
- identity: operator
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
    - create
    - get
    - delete
    - patch
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - list
    - watch
    - create
    - get
    - delete
    - patch
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - list
    - watch
    - create
    - get
    - delete
    - patch
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - list
    - watch
    - create
    - get
    - delete
    - patch
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - create
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - resourcequotas
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - limitranges
    verbs:
    - list
  scope: jobs
  when:
  - spark
- identity: operator
  rules:
  - apiGroups:
    - ""
    resources:
    - pods/log
    verbs:
    - get
  scope: jobs
  when:
  - spark
  - log-tails
- identity: operator
  rules:
  - apiGroups:
    - batch
    resources:
    - jobs
    verbs:
    - list
    - watch
    - create
    - delete
  scope: jobs
  when:
  - spark
  - placeholders
- identity: operator
  rules:
  - apiGroups:
    - policy
    resources:
    - poddisruptionbudgets
    verbs:
    - list
    - watch
    - create
    - get
    - patch
    - delete
  scope: jobs
  when:
  - spark
  - disruption-budgets
- identity: operator
  rules:
  - apiGroups:
    - ""
    resources:
    - serviceaccounts
    verbs:
    - list
    - watch
    - create
    - get
    - delete
    - patch
  - apiGroups:
    - rbac.authorization.k8s.io
    resources:
    - rolebindings
    verbs:
    - list
    - watch
    - create
    - get
    - delete
    - patch
  scope: jobs
  when:
  - jobs
  - generated-accounts
- identity: operator
  rules:
  - apiGroups:
    - rbac.authorization.k8s.io
    resourceNames:
    - $jobRoles
    resources:
    - roles
    verbs:
    - bind
  scope: jobs
  when:
  - jobs
  - generated-accounts
  - job-roles
- identity: operator
  rules:
  - apiGroups:
    - rbac.authorization.k8s.io
    resourceNames:
    - $jobRoles
    resources:
    - clusterroles
    verbs:
    - bind
  scope: jobs
  when:
  - jobs
  - generated-accounts
  - job-cluster-roles
- identity: operator
  rules:
  - apiGroups:
    - authorization.k8s.io
    resources:
    - localsubjectaccessreviews
    verbs:
    - create
  scope: jobs
  when:
  - jobs
  - preflight
- identity: operator
  rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - get
  scope: jobs
  when:
  - jobs
- identity: operator
  rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
  scope: cluster
  when:
  - jobs
  - namespace-selector
- identity: operator
  rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - $lease
    resources:
    - leases
    verbs:
    - get
    - update
  scope: own
  when:
  - leader-election
- identity: operator
  rules:
  - apiGroups:
    - apiregistration.k8s.io
    resourceNames:
    - v1.history.stoker.dev
    resources:
    - apiservices
    verbs:
    - get
    - delete
  scope: cluster
  when:
  - history
- identity: webhook
  rules:
  - apiGroups:
    - ""
    resources:
    - resourcequotas
    verbs:
    - list
  scope: jobs
  when:
  - spark
  - quota-enforcement
- identity: webhook
  rules:
  - apiGroups:
    - authorization.k8s.io
    resources:
    - localsubjectaccessreviews
    verbs:
    - create
  scope: jobs
  when:
  - flink
  - preflight
- identity: webhook
  rules:
  - apiGroups:
    - ""
    resourceNames:
    - $secret
    resources:
    - secrets
    verbs:
    - get
    - update
  scope: own
  when:
  - own-certificate
- identity: webhook
  rules:
  - apiGroups:
    - admissionregistration.k8s.io
    resourceNames:
    - $configuration
    resources:
    - validatingwebhookconfigurations
    verbs:
    - get
    - update
  scope: cluster
  when:
  - own-certificate
- identity: submitter
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - create
    - get
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - create
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - create
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - create
    - patch
    - delete
  - apiGroups:
    - sparkoperator.k8s.io
    resources:
    - sparkapplications/finalizers
    verbs:
    - update
  scope: jobs
  when:
  - kubeflow
- identity: server
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - pods/log
    verbs:
    - get
  scope: jobs
  when:
  - history
- identity: server
  rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
  scope: cluster
  when:
  - history
  - namespace-selector
- identity: server
  rules:
  - apiGroups:
    - authorization.k8s.io
    resources:
    - subjectaccessreviews
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - extension-apiserver-authentication
    resources:
    - configmaps
    verbs:
    - get
  - apiGroups:
    - apiregistration.k8s.io
    resourceNames:
    - v1.history.stoker.dev
    resources:
    - apiservices
    verbs:
    - get
    - create
    - patch
  scope: cluster
  when:
  - history
- identity: server
  rules:
  - apiGroups:
    - ""
    resourceNames:
    - $serverSecret
    resources:
    - secrets
    verbs:
    - get
    - update
  scope: own
  when:
  - history
- identity: server
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - pods/log
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - list
  - apiGroups:
    - authorization.k8s.io
    resources:
    - localsubjectaccessreviews
    verbs:
    - create
  scope: jobs
  when:
  - console
- identity: server
  rules:
  - apiGroups:
    - kueue.x-k8s.io
    resources:
    - workloads
    verbs:
    - list
  - apiGroups:
    - apps
    resources:
    - statefulsets
    verbs:
    - get
  scope: jobs
  when:
  - console
  - spark
- identity: server
  rules:
  - apiGroups:
    - apps
    resources:
    - replicasets
    verbs:
    - get
  - apiGroups:
    - apps
    resources:
    - deployments
    verbs:
    - get
  scope: jobs
  when:
  - console
  - flink
- identity: server
  rules:
  - apiGroups:
    - authorization.k8s.io
    resources:
    - subjectaccessreviews
    verbs:
    - create
  - apiGroups:
    - authentication.k8s.io
    resources:
    - tokenreviews
    verbs:
    - create
  scope: cluster
  when:
  - console
historyReaderRules:
- apiGroups:
  - history.stoker.dev
  resources:
  - jobruns
  - jobruns/log
  - jobruns/proxy
  - usage
  - advice
  - health
  verbs:
  - get
  - list
jobRoles:
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
    - list
    - watch
    - deletecollection
    - create
    - delete
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - create
    - deletecollection
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - deletecollection
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - list
    - deletecollection
  suffix: driver
- rules:
  - apiGroups:
    - stoker.dev
    resources:
    - declarations
    verbs:
    - use
  suffix: declared
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
    - list
    - watch
    - deletecollection
  suffix: run-executors
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - create
  suffix: create-executors
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - delete
  suffix: delete-executors
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
    - patch
  suffix: mark-pods
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - create
  suffix: create-executor-config
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - deletecollection
  suffix: delete-executor-config
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - deletecollection
  suffix: delete-service
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - create
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - delete
  suffix: create-claims
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - list
  suffix: reuse-claims
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - deletecollection
  suffix: delete-claims
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - delete
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - list
    - delete
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - list
    - delete
  suffix: delete-singly
- engine: spark
  rules:
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - get
    - patch
  suffix: resize-claims
- engine: spark
  rules:
  - apiGroups:
    - apps
    resources:
    - statefulsets
    verbs:
    - create
    - get
    - delete
  - apiGroups:
    - apps
    resources:
    - statefulsets/scale
    verbs:
    - get
    - update
  suffix: statefulsets
- engine: spark
  rules:
  - apiGroups:
    - apps
    resources:
    - deployments
    verbs:
    - create
    - get
    - delete
  - apiGroups:
    - apps
    resources:
    - deployments/scale
    verbs:
    - get
    - update
  suffix: deployments
- engine: flink
  rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
    - create
    - delete
  - apiGroups:
    - apps
    resources:
    - deployments
    verbs:
    - get
  - apiGroups:
    - apps
    resources:
    - deployments/finalizers
    verbs:
    - update
  suffix: run-taskmanagers
- engine: flink
  rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - patch
    - delete
  suffix: keep-ha-data
- engine: flink
  rules:
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - get
    - update
  suffix: publish-ports
maxDeclarations: 120
maxReferences: 512
sharedJobRoles:
  flink:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
    - create
    - delete
  - apiGroups:
    - apps
    resources:
    - deployments
    verbs:
    - get
  - apiGroups:
    - apps
    resources:
    - deployments/finalizers
    verbs:
    - update
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - list
    - watch
    - get
    - create
    - update
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - get
    - update
  spark:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
    - list
    - watch
    - deletecollection
    - create
    - delete
    - patch
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - create
    - deletecollection
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - deletecollection
    - list
    - delete
  - apiGroups:
    - ""
    resources:
    - persistentvolumeclaims
    verbs:
    - create
    - list
    - deletecollection
    - delete
    - get
    - patch
  - apiGroups:
    - apps
    resources:
    - statefulsets
    verbs:
    - create
    - get
    - delete
  - apiGroups:
    - apps
    resources:
    - statefulsets/scale
    verbs:
    - get
    - update
  - apiGroups:
    - apps
    resources:
    - deployments
    verbs:
    - create
    - get
    - delete
  - apiGroups:
    - apps
    resources:
    - deployments/scale
    verbs:
    - get
    - update
