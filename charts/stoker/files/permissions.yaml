# Generated from internal/access by `make generate`.
grants:
- identity: operator
  place: jobs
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
    - get
    - list
    - watch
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
  when:
  - kubeflow
- identity: operator
  place: cluster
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
  when:
  - kubeflow
  - cluster-wide
- identity: operator
  place: jobs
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
  when:
  - kubeflow
  - batch-scheduling
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - patch
  when:
  - kubeflow
  - partial-restart
- identity: operator
  place: jobs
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
  when:
  - spark
- identity: operator
  place: jobs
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
    - update
    - delete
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
  when:
  - flink
- identity: operator
  place: cluster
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
  when:
  - flink
  - cluster-wide
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - get
  when:
  - flink
  - flink-rest-tls
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - ""
    resources:
    - pods/log
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - create
  when:
  - spark
  - log-tails
- identity: operator
  place: jobs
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
    - delete
  when:
  - spark
  - disruption-budgets
- identity: operator
  place: jobs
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
  when:
  - jobs
  - generated-accounts
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - rbac.authorization.k8s.io
    resourceNames:
    - $jobRoles
    resources:
    - roles
    verbs:
    - bind
  when:
  - jobs
  - generated-accounts
  - job-roles
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - rbac.authorization.k8s.io
    resourceNames:
    - $jobRoles
    resources:
    - clusterroles
    verbs:
    - bind
  when:
  - jobs
  - generated-accounts
  - job-cluster-roles
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - authorization.k8s.io
    resources:
    - localsubjectaccessreviews
    verbs:
    - create
  when:
  - jobs
  - preflight
- identity: operator
  place: cluster
  rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
  when:
  - jobs
  - namespace-selector
- identity: operator
  place: home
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
  when:
  - leader-election
- identity: operator
  place: jobs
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
  - apiGroups:
    - ""
    resources:
    - services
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
  when:
  - apache
- identity: operator
  place: cluster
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
  when:
  - apache
  - cluster-wide
- identity: operator
  place: jobs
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
  - apiGroups:
    - kueue.x-k8s.io
    resources:
    - workloads/status
    verbs:
    - patch
  when:
  - apache
  - kueue
- identity: operator
  place: cluster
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
  when:
  - apache
  - kueue
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapplications
    verbs:
    - list
    - watch
    - get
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
    - spark.stackable.tech
    resources:
    - sparkconnectservers
    verbs:
    - list
    - watch
    - get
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
  - apiGroups:
    - ""
    resources:
    - services
    verbs:
    - update
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - update
  - apiGroups:
    - spark.stackable.tech
    resources:
    - sparkapptemplates
    verbs:
    - get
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
  - apiGroups:
    - batch
    resources:
    - jobs
    verbs:
    - get
  when:
  - stackable
- identity: operator
  place: jobs
  rules:
  - apiGroups:
    - ""
    resources:
    - secrets
    verbs:
    - list
  when:
  - stackable
  - secrets-by-label
- identity: operator
  place: cluster
  rules:
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - sparkapplications.spark.stackable.tech
    - sparkconnectservers.spark.stackable.tech
    - sparkhistoryservers.spark.stackable.tech
    resources:
    - customresourcedefinitions
    verbs:
    - get
  when:
  - stackable
  - cluster-wide
- identity: webhook
  place: jobs
  rules:
  - apiGroups:
    - ""
    resources:
    - resourcequotas
    verbs:
    - list
  when:
  - spark
  - quota-enforcement
- identity: webhook
  place: home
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
  when:
  - own-certificate
- identity: webhook
  place: cluster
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
  when:
  - own-certificate
- identity: submitter
  place: jobs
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
  when:
  - kubeflow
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
    - configmaps
    verbs:
    - list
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
mostDeclarations: 22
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
    - list
    - delete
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
