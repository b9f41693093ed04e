# Generated from the chart by `make generate`. Apply the output of `stoker crds` first.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/instance: stoker
    app.kubernetes.io/name: stoker
    app.kubernetes.io/version: 0.1.0
  name: stoker-flink
  namespace: stoker
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/instance: stoker
    app.kubernetes.io/name: stoker
    app.kubernetes.io/version: 0.1.0
  name: flink
  namespace: stoker
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/instance: stoker
    app.kubernetes.io/name: stoker
    app.kubernetes.io/version: 0.1.0
  name: stoker-spark
  namespace: stoker
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "stoker"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "stoker-webhook"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
---
# The webhook stores its certificate here. The chart creates the Secret, so that the webhook needs no permission to.
apiVersion: v1
kind: Secret
metadata:
  name: "stoker-webhook"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-driver"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["get","list","watch","deletecollection","create","delete"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["create","deletecollection"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["deletecollection"]}
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["list","deletecollection"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-declared"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":["stoker.dev"],"resources":["declarations"],"verbs":["use"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-run-executors"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["get","list","watch","deletecollection"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-create-executors"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["create"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-delete-executors"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["delete"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-mark-pods"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["get","patch"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-create-executor-config"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["create"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-delete-executor-config"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["deletecollection"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-delete-service"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["services"],"verbs":["deletecollection"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-create-claims"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["create"]}
  - {"apiGroups":[""],"resources":["pods"],"verbs":["delete"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-reuse-claims"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["list"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-delete-claims"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["deletecollection"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-delete-singly"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["delete"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["list","delete"]}
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["list","delete"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-resize-claims"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["get","patch"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-statefulsets"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":["apps"],"resources":["statefulsets"],"verbs":["create","get","delete"]}
  - {"apiGroups":["apps"],"resources":["statefulsets/scale"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-deployments"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["create","get","delete"]}
  - {"apiGroups":["apps"],"resources":["deployments/scale"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-run-taskmanagers"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list","watch","create","delete"]}
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["get"]}
  - {"apiGroups":["apps"],"resources":["deployments/finalizers"],"verbs":["update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-keep-ha-data"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["list","watch","get","create","update","patch","delete"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker-job-publish-ports"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["services"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker.stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
rules:
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkapplications"],"verbs":["list","watch","get","delete","patch","create"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkapplications/status"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkapplications/finalizers"],"verbs":["update"]}
  - {"apiGroups":["networking.k8s.io"],"resources":["ingresses"],"verbs":["create","get","list","watch","delete","patch"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["scheduledsparkapplications"],"verbs":["list","watch","get"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["scheduledsparkapplications/status"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["scheduledsparkapplications/finalizers"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkconnects"],"verbs":["list","watch","get","patch"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkconnects/status"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkconnects/finalizers"],"verbs":["update"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["update"]}
  - {"apiGroups":["apiextensions.k8s.io"],"resourceNames":["sparkapplications.sparkoperator.k8s.io","scheduledsparkapplications.sparkoperator.k8s.io","sparkconnects.sparkoperator.k8s.io"],"resources":["customresourcedefinitions"],"verbs":["get"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkdeployments"],"verbs":["list","watch","get","patch","create","delete"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkdeployments/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkdeployments/finalizers"],"verbs":["update"]}
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["list","watch","create","patch","get","delete"]}
  - {"apiGroups":["apps"],"resources":["replicasets"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list","watch","create","delete"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["list","watch","create","get","patch","delete"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["list","watch","create","get","patch","delete"]}
  - {"apiGroups":["networking.k8s.io"],"resources":["ingresses"],"verbs":["list","watch","create","get","delete","update"]}
  - {"apiGroups":["events.k8s.io"],"resources":["events"],"verbs":["create"]}
  - {"apiGroups":[""],"resources":["events"],"verbs":["list"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinksessionjobs"],"verbs":["list","watch","get","patch"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinksessionjobs/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkstatesnapshots"],"verbs":["list","watch","get","patch","create","delete"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkstatesnapshots/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkbluegreendeployments"],"verbs":["list","watch","get"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkbluegreendeployments/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkbluegreendeployments/finalizers"],"verbs":["update"]}
  - {"apiGroups":["apiextensions.k8s.io"],"resourceNames":["flinkdeployments.flink.apache.org","flinksessionjobs.flink.apache.org","flinkstatesnapshots.flink.apache.org","flinkbluegreendeployments.flink.apache.org"],"resources":["customresourcedefinitions"],"verbs":["get"]}
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list","watch","create","get","delete","patch"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["list","watch","create","get","delete","patch"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["list","watch","create","get","delete","patch"]}
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["list","watch","create","get","delete","patch"]}
  - {"apiGroups":[""],"resources":["secrets"],"verbs":["create"]}
  - {"apiGroups":["events.k8s.io"],"resources":["events"],"verbs":["create"]}
  - {"apiGroups":[""],"resources":["events"],"verbs":["list"]}
  - {"apiGroups":[""],"resources":["resourcequotas"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["limitranges"],"verbs":["list"]}
  - {"apiGroups":[""],"resources":["pods/log"],"verbs":["get"]}
  - {"apiGroups":["policy"],"resources":["poddisruptionbudgets"],"verbs":["list","watch","create","get","patch","delete"]}
  - {"apiGroups":[""],"resources":["serviceaccounts"],"verbs":["list","watch","create","get","delete","patch"]}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resources":["rolebindings"],"verbs":["list","watch","create","get","delete","patch"]}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resourceNames":["stoker-job-driver","stoker-job-declared","stoker-job-run-executors","stoker-job-create-executors","stoker-job-delete-executors","stoker-job-mark-pods","stoker-job-create-executor-config","stoker-job-delete-executor-config","stoker-job-delete-service","stoker-job-create-claims","stoker-job-reuse-claims","stoker-job-delete-claims","stoker-job-delete-singly","stoker-job-resize-claims","stoker-job-statefulsets","stoker-job-deployments","stoker-job-run-taskmanagers","stoker-job-keep-ha-data","stoker-job-publish-ports"],"resources":["clusterroles"],"verbs":["bind"]}
  - {"apiGroups":["authorization.k8s.io"],"resources":["localsubjectaccessreviews"],"verbs":["create"]}
  - {"apiGroups":[""],"resources":["namespaces"],"verbs":["get"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stoker.stoker.edit
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - {apiGroups: [flink.apache.org], resources: [flinkdeployments], verbs: ["get","list","watch","create","update","patch","delete","deletecollection"]}
  - {apiGroups: [flink.apache.org], resources: [flinkdeployments/status], verbs: [get]}
  - {apiGroups: [flink.apache.org], resources: [flinkdeployments/scale], verbs: ["get","update","patch"]}
  - {apiGroups: [flink.apache.org], resources: [flinksessionjobs], verbs: ["get","list","watch","create","update","patch","delete","deletecollection"]}
  - {apiGroups: [flink.apache.org], resources: [flinksessionjobs/status], verbs: [get]}
  - {apiGroups: [flink.apache.org], resources: [flinkstatesnapshots], verbs: ["get","list","watch","create","update","patch","delete","deletecollection"]}
  - {apiGroups: [flink.apache.org], resources: [flinkstatesnapshots/status], verbs: [get]}
  - {apiGroups: [flink.apache.org], resources: [flinkbluegreendeployments], verbs: ["get","list","watch","create","update","patch","delete","deletecollection"]}
  - {apiGroups: [flink.apache.org], resources: [flinkbluegreendeployments/status], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications], verbs: ["get","list","watch","create","update","patch","delete","deletecollection"]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications/status], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [scheduledsparkapplications], verbs: ["get","list","watch","create","update","patch","delete","deletecollection"]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [scheduledsparkapplications/status], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkconnects], verbs: ["get","list","watch","create","update","patch","delete","deletecollection"]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkconnects/status], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stoker.stoker.view
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - {apiGroups: [flink.apache.org], resources: [flinkdeployments], verbs: ["get","list","watch"]}
  - {apiGroups: [flink.apache.org], resources: [flinkdeployments/status], verbs: [get]}
  - {apiGroups: [flink.apache.org], resources: [flinkdeployments/scale], verbs: ["get"]}
  - {apiGroups: [flink.apache.org], resources: [flinksessionjobs], verbs: ["get","list","watch"]}
  - {apiGroups: [flink.apache.org], resources: [flinksessionjobs/status], verbs: [get]}
  - {apiGroups: [flink.apache.org], resources: [flinkstatesnapshots], verbs: ["get","list","watch"]}
  - {apiGroups: [flink.apache.org], resources: [flinkstatesnapshots/status], verbs: [get]}
  - {apiGroups: [flink.apache.org], resources: [flinkbluegreendeployments], verbs: ["get","list","watch"]}
  - {apiGroups: [flink.apache.org], resources: [flinkbluegreendeployments/status], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications], verbs: ["get","list","watch"]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications/status], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [scheduledsparkapplications], verbs: ["get","list","watch"]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [scheduledsparkapplications/status], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkconnects], verbs: ["get","list","watch"]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkconnects/status], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker.stoker-webhook"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
rules:
  - {"apiGroups":["admissionregistration.k8s.io"],"resourceNames":["stoker.stoker"],"resources":["validatingwebhookconfigurations"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stoker.stoker-quotas"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
rules:
  - {"apiGroups":["authorization.k8s.io"],"resources":["localsubjectaccessreviews"],"verbs":["create"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "stoker.stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "stoker.stoker"
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "stoker.stoker-webhook"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "stoker.stoker-webhook"
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker-webhook"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "stoker.stoker-quotas"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "stoker.stoker-quotas"
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker-webhook"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stoker-flink"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list","watch","create","delete"]}
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["get"]}
  - {"apiGroups":["apps"],"resources":["deployments/finalizers"],"verbs":["update"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["list","watch","get","create","update","patch","delete"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stoker-spark"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["get","list","watch","deletecollection","create","delete","patch"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["create","deletecollection"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["deletecollection","list","delete"]}
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["create","list","deletecollection","delete","get","patch"]}
  - {"apiGroups":["apps"],"resources":["statefulsets"],"verbs":["create","get","delete"]}
  - {"apiGroups":["apps"],"resources":["statefulsets/scale"],"verbs":["get","update"]}
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["create","get","delete"]}
  - {"apiGroups":["apps"],"resources":["deployments/scale"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stoker-election"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
rules:
  - {"apiGroups":["coordination.k8s.io"],"resources":["leases"],"verbs":["create"]}
  - {"apiGroups":["coordination.k8s.io"],"resourceNames":["stoker-lock"],"resources":["leases"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stoker.stoker-webhook"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
rules:
  - {"apiGroups":[""],"resourceNames":["stoker-webhook"],"resources":["secrets"],"verbs":["get","update"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stoker-flink"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "stoker-flink"
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker-flink"}
  - {kind: ServiceAccount, namespace: "stoker", name: "flink"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stoker-spark"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "stoker-spark"
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker-spark"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stoker-election"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "stoker-election"
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stoker.stoker-webhook"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "stoker.stoker-webhook"
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker-webhook"}
---
apiVersion: v1
kind: Service
metadata:
  name: "stoker-webhook"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/component: webhook
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "stoker"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: stoker
      app.kubernetes.io/instance: "stoker"
      app.kubernetes.io/component: controller
  template:
    metadata:
      labels:
        app.kubernetes.io/component: controller
        app.kubernetes.io/instance: stoker
        app.kubernetes.io/name: stoker
        app.kubernetes.io/version: 0.1.0
    spec:
      serviceAccountName: "stoker"
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: stoker
          image: "stoker:0.1.0"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 3
            timeoutSeconds: 3
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          args:
            - controller
            - start
            - --instance=stoker.stoker
            - --apis=flink,kubeflow
            - --generate-job-accounts=true
            - --restricted-by-default=false
            - --openshift=false
            - "--job-role-prefix=stoker-job-"
            - "--allowed-job-accounts=*"
            - --reserved-accounts=stoker/stoker,stoker/stoker-webhook
            - "--allowed-account-annotations=eks.amazonaws.com/*,iam.gke.io/*,azure.workload.identity/*"
            - --enable-driver-pdb=true
            - --flink-rest-tls=false
            - --cleanup-after-succeeded=
            - --cleanup-after-failed=
            - --cleanup-at-latest=
            - --scheduled-spark-application-timestamp-precision=nanos
            - --max-active-runs-per-schedule=0
            - --leader-election
            - --leader-election-lock-name=stoker-lock
            - --log-tails=true
            - --preflight=true
            - --zap-log-level=info
            - --zap-encoder=json
            - --driver-finalizer=true
            - --enable-ui-service=true
            - "--metrics-prefix="
            - "--metrics-labels=app_type"
            - --short-controller-names=false
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "stoker-webhook"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: stoker
      app.kubernetes.io/instance: "stoker"
      app.kubernetes.io/component: webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/component: webhook
        app.kubernetes.io/instance: stoker
        app.kubernetes.io/name: stoker
        app.kubernetes.io/version: 0.1.0
    spec:
      serviceAccountName: "stoker-webhook"
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: stoker
          image: "stoker:0.1.0"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 3
            timeoutSeconds: 3
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
          args:
            - webhook
            - start
            - --apis=flink,kubeflow
            - --generate-job-accounts=true
            - --restricted-by-default=false
            - --openshift=false
            - "--job-role-prefix=stoker-job-"
            - "--allowed-job-accounts=*"
            - --reserved-accounts=stoker/stoker,stoker/stoker-webhook
            - "--allowed-account-annotations=eks.amazonaws.com/*,iam.gke.io/*,azure.workload.identity/*"
            - --enable-driver-pdb=true
            - --flink-rest-tls=false
            - --cleanup-after-succeeded=
            - --cleanup-after-failed=
            - --cleanup-at-latest=
            - --scheduled-spark-application-timestamp-precision=nanos
            - --max-active-runs-per-schedule=0
            - --enable-cert-manager=false
            - --enable-resource-quota-enforcement=false
            - --webhook-secret-name=stoker-webhook
            - --validating-webhook-name=stoker.stoker
            - --preflight=true
            - --webhook-svc-name=stoker-webhook
            - --zap-log-level=info
            - --zap-encoder=json
          ports:
            - {name: webhook, containerPort: 9443}
            - {name: probes, containerPort: 8081}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: "stoker.stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
webhooks:
  - name: all.flinkbluegreendeployments.flink.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-flink-apache-org-v1beta1-flinkbluegreendeployment}
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        resources: [flinkbluegreendeployments]
        operations: [CREATE, UPDATE]
    namespaceSelector: {}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.flinkdeployments.flink.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-flink-apache-org-v1beta1-flinkdeployment}
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        resources: [flinkdeployments]
        operations: [CREATE, UPDATE]
    namespaceSelector: {}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.flinksessionjobs.flink.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-flink-apache-org-v1beta1-flinksessionjob}
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        resources: [flinksessionjobs]
        operations: [CREATE, UPDATE]
    namespaceSelector: {}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.flinkstatesnapshots.flink.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-flink-apache-org-v1beta1-flinkstatesnapshot}
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        resources: [flinkstatesnapshots]
        operations: [CREATE, UPDATE]
    namespaceSelector: {}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.scheduledsparkapplications.kubeflow.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-sparkoperator-k8s-io-v1beta2-scheduledsparkapplication}
    rules:
      - apiGroups: [sparkoperator.k8s.io]
        apiVersions: [v1beta2]
        resources: [scheduledsparkapplications]
        operations: [CREATE, UPDATE]
    namespaceSelector: {}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.sparkapplications.kubeflow.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-sparkoperator-k8s-io-v1beta2-sparkapplication}
    rules:
      - apiGroups: [sparkoperator.k8s.io]
        apiVersions: [v1beta2]
        resources: [sparkapplications]
        operations: [CREATE, UPDATE]
    namespaceSelector: {}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.sparkconnects.kubeflow.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-sparkoperator-k8s-io-v1alpha1-sparkconnect}
    rules:
      - apiGroups: [sparkoperator.k8s.io]
        apiVersions: [v1alpha1]
        resources: [sparkconnects]
        operations: [CREATE, UPDATE]
    namespaceSelector: {}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: "stoker.stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    - name: isFlink
      expression: variables.account.startsWith('stoker-job-flink-')
    # Spark names a workload after its application, and labels every other object with the application's ID.
    - name: app
      expression: >-
        !variables.isWorkload ? variables.target.metadata.?labels[?'spark-app-selector'].orValue('')
        : variables.target.metadata.name.matches('^spark-[sd]-.+-[0-9]+$')
        ? variables.target.metadata.name.substring(8, variables.target.metadata.name.lastIndexOf('-')) : ''
    - name: labelledJob
      expression: variables.pod.metadata.?labels[?'stoker.dev/job'].orValue('')
  validations:
    # The name of a Flink object tells which cluster it belongs to.
    - expression: >-
        !variables.isFlink || (variables.resource == 'pods' ? request.operation != 'UPDATE'
        && variables.target.metadata.name.matches('^' + variables.job + '-taskmanager-[0-9]+-[0-9]+$')
        && variables.target.metadata.?labels[?'app'].orValue('') == variables.job
        && variables.target.metadata.labels[?'component'].orValue('') == 'taskmanager'
        : variables.resource == 'configmaps' ? variables.target.metadata.name.matches('^' + variables.job + '-(cluster|[0-9a-f]{32})-config-map$')
        : variables.resource == 'services' && request.operation == 'UPDATE' && variables.target.metadata.name in [variables.job, variables.job + '-rest']
        && ['selector', 'type', 'externalIPs'].all(k, dyn(object).spec[?k] == dyn(oldObject).spec[?k]))
      messageExpression: "'a JobManager may write only the TaskManagers and the HA data of its own cluster, ' + variables.job"
      reason: Forbidden
    - expression: >-
        !variables.isFlink || request.operation == 'DELETE'
        || (variables.makesPods || !has(dyn(object).metadata.finalizers)) && !('stoker.dev/kind' in dyn(object).metadata.?labels.orValue({}))
        || variables.resource == 'services' && ['labels', 'finalizers', 'ownerReferences'].all(k, dyn(object).metadata[?k] == dyn(oldObject).metadata[?k])
      message: a JobManager may set no finalizer, and none of Stoker's labels
      reason: Forbidden
    # Spark 3.1 puts no label on a PersistentVolumeClaim. The other policies check its name.
    - expression: >-
        variables.isFlink || variables.creates && variables.resource == 'persistentvolumeclaims' && variables.app == ''
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['app/' + variables.app])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the object does not belong to the running attempt of the job ' + variables.job"
      reason: Forbidden
    - expression: >-
        variables.isFlink || request.operation != 'UPDATE' || has(request.subResource) || variables.resource in ['pods', 'persistentvolumeclaims']
        && dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
        && dyn(object).metadata.?finalizers == dyn(oldObject).metadata.?finalizers
        && ['spark-app-selector', 'spark-role', 'stoker.dev/kind', 'stoker.dev/job', 'stoker.dev/attempt', 'sparkoperator.k8s.io/app-name']
        .all(k, dyn(object).metadata.?labels[?k] == dyn(oldObject).metadata.?labels[?k])
      message: a driver may not change a pod's owner, its job labels or its finalizers
      reason: Forbidden
    - expression: >-
        variables.isFlink || !variables.creates
        || (variables.resource == 'pods' || !has(variables.target.metadata.finalizers)) && variables.target.metadata.name.matches(
        variables.isWorkload ? '^spark-[sd]-.+-[0-9]+$'
        : variables.resource == 'pods' ? '-exec-[0-9]+$' : '^spark-exec-[0-9a-f]+-conf-map$')
        || variables.resource == 'persistentvolumeclaims'
      message: a driver may create only what Spark does, under the names that Spark gives and with no finalizer
      reason: Forbidden
    # A workload with a wider selector would adopt other pods, and delete them.
    - expression: >-
        variables.isFlink || !variables.makesPods || variables.pod.metadata.?labels[?'spark-role'].orValue('') == 'executor'
        && variables.pod.metadata.labels[?'spark-app-selector'].orValue('') == variables.app
        && (variables.labelledJob == variables.job || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['job/' + variables.labelledJob])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed())
        && variables.pod.metadata.labels[?'sparkoperator.k8s.io/app-name'].orValue(variables.labelledJob) == variables.labelledJob
        && (!variables.isWorkload || variables.target.spec.selector.?matchLabels[?'spark-app-selector'].orValue('') == variables.app)
      messageExpression: "'a driver may create only pods that are labelled as executors of its own job, ' + variables.job"
      reason: Forbidden
    - expression: >-
        !variables.makesPods || !has(variables.target.metadata.ownerReferences) || size(variables.target.metadata.ownerReferences) == 1
        && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['owner/' + variables.target.metadata.ownerReferences[0].name])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      message: an executor can have no owner but its own driver, and a TaskManager none but its JobManager's Deployment
      reason: Forbidden
    - expression: >-
        !variables.makesPods || variables.pod.spec.?serviceAccountName.orValue('default') == variables.account
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['account/' + variables.pod.spec.?serviceAccountName.orValue('default')])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' does not run its executors under that ServiceAccount'"
      reason: Forbidden
    - expression: >-
        variables.claims.all(c, !has(c.spec.dataSource) && !has(c.spec.dataSourceRef) && !has(c.spec.volumeName) && !has(c.spec.selector))
      message: a driver may create only empty PersistentVolumeClaims
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: "stoker.stoker.reach-1"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a + '@' + c.name)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged@' + c.name : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports@' + c.name : '']
        ).join(' ')).join(' ').split(' ')
    - name: fromProjections
      expression: >-
        variables.volumes.map(v, v.?projected.?sources.orValue([]).map(s,
          has(s.secret) ? 'secret/' + s.secret.name : has(s.configMap) ? 'configmap/' + s.configMap.name : ''
        ).join(' ')).join(' ').split(' ')
    - name: fromVolumes
      expression: >-
        variables.volumes.map(v,
          has(v.secret) ? 'secret/' + v.secret.secretName
          : has(v.configMap) ? 'configmap/' + v.configMap.name
          : has(v.persistentVolumeClaim) ? 'claim/' + v.persistentVolumeClaim.claimName
          : has(v.hostPath) ? 'hostpath:' + v.hostPath.path
          : has(v.nfs) ? 'nfs:' + v.nfs.server + ':' + v.nfs.path
          : has(v.csi) ? 'csi/' + v.csi.driver
          : has(v.ephemeral) ? 'volumes/ephemeral'
          : has(v.emptyDir) || has(v.downwardAPI) || has(v.projected) || has(v.image) ? '' : 'volumes/other')
    - name: fromPod
      expression: >-
        [variables.pod.spec.?hostNetwork.orValue(false) ? 'host/network' : '',
        variables.pod.spec.?hostPID.orValue(false) ? 'host/pid' : '',
        variables.pod.spec.?hostIPC.orValue(false) ? 'host/ipc' : '']
        + variables.pod.metadata.?finalizers.orValue([]).map(f, 'finalizer/' + f)
    - name: allowed
      expression: "[\"\",\"configmap/kube-root-ca.crt\",\"configmap/istio-ca-root-cert\",\"configmap/openshift-service-ca.crt\"]"
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in variables.allowed) && !(t.matches('^(capability|host)/') && t.split('@')[0] in variables.allowed))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/of/' + t.substring(6, t.lastIndexOf('-exec-')) : t)
    # The needed declarations without repeats. Messages use this list, because they cannot ask the authorizer.
    - name: things
      expression: >-
        size(variables.reach) <= 0 ? [] : [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89,90,91,92,93,94,95,96,97,98,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119,120,121,122,123,124,125,126,127,128,129,130,131,132,133,134,135,136,137,138,139,140,141,142,143,144,145,146,147,148,149,150,151,152,153,154,155,156,157,158,159,160,161,162,163,164,165,166,167,168,169,170,171,172,173,174,175,176,177,178,179,180,181,182,183,184,185,186,187,188,189,190,191,192,193,194,195,196,197,198,199,200,201,202,203,204,205,206,207,208,209,210,211,212,213,214,215,216,217,218,219,220,221,222,223,224,225,226,227,228,229,230,231,232,233,234,235,236,237,238,239,240,241,242,243,244,245,246,247,248,249,250,251,252,253,254,255,256,257,258,259,260,261,262,263,264,265,266,267,268,269,270,271,272,273,274,275,276,277,278,279,280,281,282,283,284,285,286,287,288,289,290,291,292,293,294,295,296,297,298,299,300,301,302,303,304,305,306,307,308,309,310,311,312,313,314,315,316,317,318,319,320,321,322,323,324,325,326,327,328,329,330,331,332,333,334,335,336,337,338,339,340,341,342,343,344,345,346,347,348,349,350,351,352,353,354,355,356,357,358,359,360,361,362,363,364,365,366,367,368,369,370,371,372,373,374,375,376,377,378,379,380,381,382,383,384,385,386,387,388,389,390,391,392,393,394,395,396,397,398,399,400,401,402,403,404,405,406,407,408,409,410,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499,500,501,502,503,504,505,506,507,508,509,510,511]
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
    # Some declarations have two forms, and the likelier one is tried first: a privilege for all containers or for one,
    # a PersistentVolumeClaim by its name or without its executor's ID, and any other object by its name or with a
    # placeholder for the pod's name.
    - name: firstForms
      expression: "variables.things.map(t, t.matches('^(capability|host)/') ? t.split('@')[0] : t)"
    - name: secondForms
      expression: >-
        variables.things.map(t, t.contains(variables.target.metadata.name) && variables.resource == 'pods'
        ? t.replace(variables.target.metadata.name, '{pod}')
        : t.startsWith('claim/') ? 'claims/like/' + t.substring(6).findAll('[^0-9]+').join('') : t)
    # Attempts that release 0.1.0 started may have made these three wider declarations.
    - name: mayReachAnything
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['anything'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseAnyClaim
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/any'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseOnDemandClaims
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/on-demand'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
  validations:
    - expression: size(variables.reach) <= 512 && size(variables.things) <= 120 || variables.mayReachAnything
      messageExpression: "'the pod uses more Secrets, volumes or host access than the job ' + variables.job + ' has declared'"
      reason: Forbidden
    # One expression may ask the authorizer only twice, so each declaration has its own expression.
    - expression: >-
        size(variables.things) <= 0 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[0]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[0] != variables.firstForms[0] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[0]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[0].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[0].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[0]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 1 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[1]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[1] != variables.firstForms[1] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[1]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[1].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[1].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[1]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 2 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[2]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[2] != variables.firstForms[2] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[2]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[2].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[2].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[2]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 3 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[3]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[3] != variables.firstForms[3] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[3]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[3].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[3].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[3]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 4 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[4]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[4] != variables.firstForms[4] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[4]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[4].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[4].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[4]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 5 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[5]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[5] != variables.firstForms[5] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[5]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[5].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[5].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[5]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 6 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[6]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[6] != variables.firstForms[6] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[6]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[6].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[6].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[6]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 7 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[7]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[7] != variables.firstForms[7] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[7]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[7].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[7].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[7]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 8 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[8]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[8] != variables.firstForms[8] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[8]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[8].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[8].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[8]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 9 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[9]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[9] != variables.firstForms[9] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[9]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[9].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[9].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[9]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 10 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[10]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[10] != variables.firstForms[10] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[10]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[10].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[10].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[10]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 11 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[11]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[11] != variables.firstForms[11] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[11]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[11].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[11].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[11]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 12 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[12]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[12] != variables.firstForms[12] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[12]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[12].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[12].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[12]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 13 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[13]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[13] != variables.firstForms[13] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[13]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[13].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[13].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[13]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 14 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[14]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[14] != variables.firstForms[14] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[14]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[14].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[14].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[14]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 15 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[15]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[15] != variables.firstForms[15] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[15]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[15].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[15].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[15]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 16 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[16]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[16] != variables.firstForms[16] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[16]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[16].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[16].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[16]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 17 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[17]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[17] != variables.firstForms[17] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[17]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[17].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[17].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[17]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 18 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[18]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[18] != variables.firstForms[18] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[18]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[18].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[18].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[18]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 19 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[19]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[19] != variables.firstForms[19] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[19]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[19].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[19].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[19]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: "stoker.stoker.reach-2"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a + '@' + c.name)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged@' + c.name : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports@' + c.name : '']
        ).join(' ')).join(' ').split(' ')
    - name: fromProjections
      expression: >-
        variables.volumes.map(v, v.?projected.?sources.orValue([]).map(s,
          has(s.secret) ? 'secret/' + s.secret.name : has(s.configMap) ? 'configmap/' + s.configMap.name : ''
        ).join(' ')).join(' ').split(' ')
    - name: fromVolumes
      expression: >-
        variables.volumes.map(v,
          has(v.secret) ? 'secret/' + v.secret.secretName
          : has(v.configMap) ? 'configmap/' + v.configMap.name
          : has(v.persistentVolumeClaim) ? 'claim/' + v.persistentVolumeClaim.claimName
          : has(v.hostPath) ? 'hostpath:' + v.hostPath.path
          : has(v.nfs) ? 'nfs:' + v.nfs.server + ':' + v.nfs.path
          : has(v.csi) ? 'csi/' + v.csi.driver
          : has(v.ephemeral) ? 'volumes/ephemeral'
          : has(v.emptyDir) || has(v.downwardAPI) || has(v.projected) || has(v.image) ? '' : 'volumes/other')
    - name: fromPod
      expression: >-
        [variables.pod.spec.?hostNetwork.orValue(false) ? 'host/network' : '',
        variables.pod.spec.?hostPID.orValue(false) ? 'host/pid' : '',
        variables.pod.spec.?hostIPC.orValue(false) ? 'host/ipc' : '']
        + variables.pod.metadata.?finalizers.orValue([]).map(f, 'finalizer/' + f)
    - name: allowed
      expression: "[\"\",\"configmap/kube-root-ca.crt\",\"configmap/istio-ca-root-cert\",\"configmap/openshift-service-ca.crt\"]"
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in variables.allowed) && !(t.matches('^(capability|host)/') && t.split('@')[0] in variables.allowed))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/of/' + t.substring(6, t.lastIndexOf('-exec-')) : t)
    # The needed declarations without repeats. Messages use this list, because they cannot ask the authorizer.
    - name: things
      expression: >-
        size(variables.reach) <= 20 ? [] : [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89,90,91,92,93,94,95,96,97,98,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119,120,121,122,123,124,125,126,127,128,129,130,131,132,133,134,135,136,137,138,139,140,141,142,143,144,145,146,147,148,149,150,151,152,153,154,155,156,157,158,159,160,161,162,163,164,165,166,167,168,169,170,171,172,173,174,175,176,177,178,179,180,181,182,183,184,185,186,187,188,189,190,191,192,193,194,195,196,197,198,199,200,201,202,203,204,205,206,207,208,209,210,211,212,213,214,215,216,217,218,219,220,221,222,223,224,225,226,227,228,229,230,231,232,233,234,235,236,237,238,239,240,241,242,243,244,245,246,247,248,249,250,251,252,253,254,255,256,257,258,259,260,261,262,263,264,265,266,267,268,269,270,271,272,273,274,275,276,277,278,279,280,281,282,283,284,285,286,287,288,289,290,291,292,293,294,295,296,297,298,299,300,301,302,303,304,305,306,307,308,309,310,311,312,313,314,315,316,317,318,319,320,321,322,323,324,325,326,327,328,329,330,331,332,333,334,335,336,337,338,339,340,341,342,343,344,345,346,347,348,349,350,351,352,353,354,355,356,357,358,359,360,361,362,363,364,365,366,367,368,369,370,371,372,373,374,375,376,377,378,379,380,381,382,383,384,385,386,387,388,389,390,391,392,393,394,395,396,397,398,399,400,401,402,403,404,405,406,407,408,409,410,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499,500,501,502,503,504,505,506,507,508,509,510,511]
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
    # Some declarations have two forms, and the likelier one is tried first: a privilege for all containers or for one,
    # a PersistentVolumeClaim by its name or without its executor's ID, and any other object by its name or with a
    # placeholder for the pod's name.
    - name: firstForms
      expression: "variables.things.map(t, t.matches('^(capability|host)/') ? t.split('@')[0] : t)"
    - name: secondForms
      expression: >-
        variables.things.map(t, t.contains(variables.target.metadata.name) && variables.resource == 'pods'
        ? t.replace(variables.target.metadata.name, '{pod}')
        : t.startsWith('claim/') ? 'claims/like/' + t.substring(6).findAll('[^0-9]+').join('') : t)
    # Attempts that release 0.1.0 started may have made these three wider declarations.
    - name: mayReachAnything
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['anything'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseAnyClaim
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/any'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseOnDemandClaims
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/on-demand'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
  validations:
    # One expression may ask the authorizer only twice, so each declaration has its own expression.
    - expression: >-
        size(variables.things) <= 20 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[20]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[20] != variables.firstForms[20] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[20]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[20].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[20].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[20]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 21 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[21]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[21] != variables.firstForms[21] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[21]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[21].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[21].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[21]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 22 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[22]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[22] != variables.firstForms[22] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[22]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[22].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[22].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[22]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 23 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[23]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[23] != variables.firstForms[23] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[23]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[23].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[23].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[23]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 24 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[24]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[24] != variables.firstForms[24] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[24]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[24].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[24].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[24]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 25 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[25]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[25] != variables.firstForms[25] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[25]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[25].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[25].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[25]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 26 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[26]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[26] != variables.firstForms[26] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[26]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[26].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[26].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[26]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 27 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[27]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[27] != variables.firstForms[27] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[27]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[27].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[27].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[27]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 28 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[28]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[28] != variables.firstForms[28] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[28]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[28].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[28].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[28]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 29 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[29]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[29] != variables.firstForms[29] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[29]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[29].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[29].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[29]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 30 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[30]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[30] != variables.firstForms[30] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[30]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[30].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[30].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[30]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 31 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[31]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[31] != variables.firstForms[31] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[31]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[31].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[31].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[31]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 32 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[32]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[32] != variables.firstForms[32] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[32]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[32].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[32].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[32]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 33 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[33]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[33] != variables.firstForms[33] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[33]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[33].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[33].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[33]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 34 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[34]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[34] != variables.firstForms[34] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[34]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[34].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[34].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[34]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 35 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[35]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[35] != variables.firstForms[35] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[35]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[35].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[35].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[35]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 36 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[36]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[36] != variables.firstForms[36] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[36]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[36].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[36].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[36]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 37 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[37]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[37] != variables.firstForms[37] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[37]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[37].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[37].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[37]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 38 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[38]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[38] != variables.firstForms[38] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[38]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[38].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[38].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[38]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 39 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[39]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[39] != variables.firstForms[39] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[39]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[39].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[39].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[39]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: "stoker.stoker.reach-3"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a + '@' + c.name)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged@' + c.name : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports@' + c.name : '']
        ).join(' ')).join(' ').split(' ')
    - name: fromProjections
      expression: >-
        variables.volumes.map(v, v.?projected.?sources.orValue([]).map(s,
          has(s.secret) ? 'secret/' + s.secret.name : has(s.configMap) ? 'configmap/' + s.configMap.name : ''
        ).join(' ')).join(' ').split(' ')
    - name: fromVolumes
      expression: >-
        variables.volumes.map(v,
          has(v.secret) ? 'secret/' + v.secret.secretName
          : has(v.configMap) ? 'configmap/' + v.configMap.name
          : has(v.persistentVolumeClaim) ? 'claim/' + v.persistentVolumeClaim.claimName
          : has(v.hostPath) ? 'hostpath:' + v.hostPath.path
          : has(v.nfs) ? 'nfs:' + v.nfs.server + ':' + v.nfs.path
          : has(v.csi) ? 'csi/' + v.csi.driver
          : has(v.ephemeral) ? 'volumes/ephemeral'
          : has(v.emptyDir) || has(v.downwardAPI) || has(v.projected) || has(v.image) ? '' : 'volumes/other')
    - name: fromPod
      expression: >-
        [variables.pod.spec.?hostNetwork.orValue(false) ? 'host/network' : '',
        variables.pod.spec.?hostPID.orValue(false) ? 'host/pid' : '',
        variables.pod.spec.?hostIPC.orValue(false) ? 'host/ipc' : '']
        + variables.pod.metadata.?finalizers.orValue([]).map(f, 'finalizer/' + f)
    - name: allowed
      expression: "[\"\",\"configmap/kube-root-ca.crt\",\"configmap/istio-ca-root-cert\",\"configmap/openshift-service-ca.crt\"]"
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in variables.allowed) && !(t.matches('^(capability|host)/') && t.split('@')[0] in variables.allowed))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/of/' + t.substring(6, t.lastIndexOf('-exec-')) : t)
    # The needed declarations without repeats. Messages use this list, because they cannot ask the authorizer.
    - name: things
      expression: >-
        size(variables.reach) <= 40 ? [] : [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89,90,91,92,93,94,95,96,97,98,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119,120,121,122,123,124,125,126,127,128,129,130,131,132,133,134,135,136,137,138,139,140,141,142,143,144,145,146,147,148,149,150,151,152,153,154,155,156,157,158,159,160,161,162,163,164,165,166,167,168,169,170,171,172,173,174,175,176,177,178,179,180,181,182,183,184,185,186,187,188,189,190,191,192,193,194,195,196,197,198,199,200,201,202,203,204,205,206,207,208,209,210,211,212,213,214,215,216,217,218,219,220,221,222,223,224,225,226,227,228,229,230,231,232,233,234,235,236,237,238,239,240,241,242,243,244,245,246,247,248,249,250,251,252,253,254,255,256,257,258,259,260,261,262,263,264,265,266,267,268,269,270,271,272,273,274,275,276,277,278,279,280,281,282,283,284,285,286,287,288,289,290,291,292,293,294,295,296,297,298,299,300,301,302,303,304,305,306,307,308,309,310,311,312,313,314,315,316,317,318,319,320,321,322,323,324,325,326,327,328,329,330,331,332,333,334,335,336,337,338,339,340,341,342,343,344,345,346,347,348,349,350,351,352,353,354,355,356,357,358,359,360,361,362,363,364,365,366,367,368,369,370,371,372,373,374,375,376,377,378,379,380,381,382,383,384,385,386,387,388,389,390,391,392,393,394,395,396,397,398,399,400,401,402,403,404,405,406,407,408,409,410,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499,500,501,502,503,504,505,506,507,508,509,510,511]
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
    # Some declarations have two forms, and the likelier one is tried first: a privilege for all containers or for one,
    # a PersistentVolumeClaim by its name or without its executor's ID, and any other object by its name or with a
    # placeholder for the pod's name.
    - name: firstForms
      expression: "variables.things.map(t, t.matches('^(capability|host)/') ? t.split('@')[0] : t)"
    - name: secondForms
      expression: >-
        variables.things.map(t, t.contains(variables.target.metadata.name) && variables.resource == 'pods'
        ? t.replace(variables.target.metadata.name, '{pod}')
        : t.startsWith('claim/') ? 'claims/like/' + t.substring(6).findAll('[^0-9]+').join('') : t)
    # Attempts that release 0.1.0 started may have made these three wider declarations.
    - name: mayReachAnything
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['anything'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseAnyClaim
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/any'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseOnDemandClaims
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/on-demand'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
  validations:
    # One expression may ask the authorizer only twice, so each declaration has its own expression.
    - expression: >-
        size(variables.things) <= 40 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[40]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[40] != variables.firstForms[40] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[40]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[40].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[40].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[40]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 41 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[41]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[41] != variables.firstForms[41] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[41]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[41].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[41].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[41]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 42 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[42]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[42] != variables.firstForms[42] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[42]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[42].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[42].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[42]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 43 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[43]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[43] != variables.firstForms[43] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[43]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[43].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[43].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[43]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 44 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[44]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[44] != variables.firstForms[44] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[44]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[44].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[44].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[44]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 45 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[45]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[45] != variables.firstForms[45] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[45]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[45].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[45].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[45]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 46 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[46]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[46] != variables.firstForms[46] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[46]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[46].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[46].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[46]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 47 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[47]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[47] != variables.firstForms[47] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[47]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[47].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[47].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[47]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 48 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[48]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[48] != variables.firstForms[48] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[48]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[48].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[48].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[48]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 49 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[49]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[49] != variables.firstForms[49] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[49]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[49].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[49].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[49]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 50 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[50]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[50] != variables.firstForms[50] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[50]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[50].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[50].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[50]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 51 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[51]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[51] != variables.firstForms[51] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[51]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[51].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[51].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[51]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 52 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[52]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[52] != variables.firstForms[52] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[52]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[52].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[52].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[52]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 53 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[53]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[53] != variables.firstForms[53] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[53]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[53].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[53].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[53]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 54 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[54]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[54] != variables.firstForms[54] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[54]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[54].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[54].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[54]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 55 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[55]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[55] != variables.firstForms[55] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[55]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[55].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[55].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[55]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 56 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[56]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[56] != variables.firstForms[56] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[56]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[56].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[56].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[56]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 57 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[57]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[57] != variables.firstForms[57] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[57]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[57].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[57].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[57]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 58 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[58]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[58] != variables.firstForms[58] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[58]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[58].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[58].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[58]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 59 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[59]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[59] != variables.firstForms[59] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[59]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[59].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[59].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[59]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: "stoker.stoker.reach-4"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a + '@' + c.name)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged@' + c.name : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports@' + c.name : '']
        ).join(' ')).join(' ').split(' ')
    - name: fromProjections
      expression: >-
        variables.volumes.map(v, v.?projected.?sources.orValue([]).map(s,
          has(s.secret) ? 'secret/' + s.secret.name : has(s.configMap) ? 'configmap/' + s.configMap.name : ''
        ).join(' ')).join(' ').split(' ')
    - name: fromVolumes
      expression: >-
        variables.volumes.map(v,
          has(v.secret) ? 'secret/' + v.secret.secretName
          : has(v.configMap) ? 'configmap/' + v.configMap.name
          : has(v.persistentVolumeClaim) ? 'claim/' + v.persistentVolumeClaim.claimName
          : has(v.hostPath) ? 'hostpath:' + v.hostPath.path
          : has(v.nfs) ? 'nfs:' + v.nfs.server + ':' + v.nfs.path
          : has(v.csi) ? 'csi/' + v.csi.driver
          : has(v.ephemeral) ? 'volumes/ephemeral'
          : has(v.emptyDir) || has(v.downwardAPI) || has(v.projected) || has(v.image) ? '' : 'volumes/other')
    - name: fromPod
      expression: >-
        [variables.pod.spec.?hostNetwork.orValue(false) ? 'host/network' : '',
        variables.pod.spec.?hostPID.orValue(false) ? 'host/pid' : '',
        variables.pod.spec.?hostIPC.orValue(false) ? 'host/ipc' : '']
        + variables.pod.metadata.?finalizers.orValue([]).map(f, 'finalizer/' + f)
    - name: allowed
      expression: "[\"\",\"configmap/kube-root-ca.crt\",\"configmap/istio-ca-root-cert\",\"configmap/openshift-service-ca.crt\"]"
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in variables.allowed) && !(t.matches('^(capability|host)/') && t.split('@')[0] in variables.allowed))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/of/' + t.substring(6, t.lastIndexOf('-exec-')) : t)
    # The needed declarations without repeats. Messages use this list, because they cannot ask the authorizer.
    - name: things
      expression: >-
        size(variables.reach) <= 60 ? [] : [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89,90,91,92,93,94,95,96,97,98,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119,120,121,122,123,124,125,126,127,128,129,130,131,132,133,134,135,136,137,138,139,140,141,142,143,144,145,146,147,148,149,150,151,152,153,154,155,156,157,158,159,160,161,162,163,164,165,166,167,168,169,170,171,172,173,174,175,176,177,178,179,180,181,182,183,184,185,186,187,188,189,190,191,192,193,194,195,196,197,198,199,200,201,202,203,204,205,206,207,208,209,210,211,212,213,214,215,216,217,218,219,220,221,222,223,224,225,226,227,228,229,230,231,232,233,234,235,236,237,238,239,240,241,242,243,244,245,246,247,248,249,250,251,252,253,254,255,256,257,258,259,260,261,262,263,264,265,266,267,268,269,270,271,272,273,274,275,276,277,278,279,280,281,282,283,284,285,286,287,288,289,290,291,292,293,294,295,296,297,298,299,300,301,302,303,304,305,306,307,308,309,310,311,312,313,314,315,316,317,318,319,320,321,322,323,324,325,326,327,328,329,330,331,332,333,334,335,336,337,338,339,340,341,342,343,344,345,346,347,348,349,350,351,352,353,354,355,356,357,358,359,360,361,362,363,364,365,366,367,368,369,370,371,372,373,374,375,376,377,378,379,380,381,382,383,384,385,386,387,388,389,390,391,392,393,394,395,396,397,398,399,400,401,402,403,404,405,406,407,408,409,410,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499,500,501,502,503,504,505,506,507,508,509,510,511]
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
    # Some declarations have two forms, and the likelier one is tried first: a privilege for all containers or for one,
    # a PersistentVolumeClaim by its name or without its executor's ID, and any other object by its name or with a
    # placeholder for the pod's name.
    - name: firstForms
      expression: "variables.things.map(t, t.matches('^(capability|host)/') ? t.split('@')[0] : t)"
    - name: secondForms
      expression: >-
        variables.things.map(t, t.contains(variables.target.metadata.name) && variables.resource == 'pods'
        ? t.replace(variables.target.metadata.name, '{pod}')
        : t.startsWith('claim/') ? 'claims/like/' + t.substring(6).findAll('[^0-9]+').join('') : t)
    # Attempts that release 0.1.0 started may have made these three wider declarations.
    - name: mayReachAnything
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['anything'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseAnyClaim
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/any'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseOnDemandClaims
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/on-demand'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
  validations:
    # One expression may ask the authorizer only twice, so each declaration has its own expression.
    - expression: >-
        size(variables.things) <= 60 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[60]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[60] != variables.firstForms[60] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[60]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[60].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[60].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[60]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 61 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[61]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[61] != variables.firstForms[61] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[61]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[61].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[61].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[61]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 62 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[62]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[62] != variables.firstForms[62] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[62]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[62].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[62].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[62]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 63 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[63]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[63] != variables.firstForms[63] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[63]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[63].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[63].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[63]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 64 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[64]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[64] != variables.firstForms[64] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[64]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[64].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[64].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[64]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 65 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[65]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[65] != variables.firstForms[65] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[65]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[65].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[65].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[65]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 66 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[66]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[66] != variables.firstForms[66] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[66]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[66].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[66].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[66]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 67 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[67]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[67] != variables.firstForms[67] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[67]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[67].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[67].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[67]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 68 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[68]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[68] != variables.firstForms[68] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[68]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[68].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[68].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[68]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 69 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[69]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[69] != variables.firstForms[69] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[69]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[69].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[69].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[69]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 70 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[70]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[70] != variables.firstForms[70] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[70]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[70].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[70].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[70]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 71 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[71]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[71] != variables.firstForms[71] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[71]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[71].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[71].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[71]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 72 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[72]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[72] != variables.firstForms[72] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[72]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[72].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[72].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[72]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 73 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[73]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[73] != variables.firstForms[73] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[73]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[73].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[73].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[73]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 74 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[74]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[74] != variables.firstForms[74] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[74]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[74].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[74].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[74]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 75 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[75]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[75] != variables.firstForms[75] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[75]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[75].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[75].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[75]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 76 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[76]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[76] != variables.firstForms[76] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[76]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[76].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[76].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[76]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 77 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[77]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[77] != variables.firstForms[77] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[77]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[77].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[77].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[77]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 78 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[78]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[78] != variables.firstForms[78] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[78]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[78].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[78].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[78]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 79 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[79]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[79] != variables.firstForms[79] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[79]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[79].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[79].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[79]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: "stoker.stoker.reach-5"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a + '@' + c.name)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged@' + c.name : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports@' + c.name : '']
        ).join(' ')).join(' ').split(' ')
    - name: fromProjections
      expression: >-
        variables.volumes.map(v, v.?projected.?sources.orValue([]).map(s,
          has(s.secret) ? 'secret/' + s.secret.name : has(s.configMap) ? 'configmap/' + s.configMap.name : ''
        ).join(' ')).join(' ').split(' ')
    - name: fromVolumes
      expression: >-
        variables.volumes.map(v,
          has(v.secret) ? 'secret/' + v.secret.secretName
          : has(v.configMap) ? 'configmap/' + v.configMap.name
          : has(v.persistentVolumeClaim) ? 'claim/' + v.persistentVolumeClaim.claimName
          : has(v.hostPath) ? 'hostpath:' + v.hostPath.path
          : has(v.nfs) ? 'nfs:' + v.nfs.server + ':' + v.nfs.path
          : has(v.csi) ? 'csi/' + v.csi.driver
          : has(v.ephemeral) ? 'volumes/ephemeral'
          : has(v.emptyDir) || has(v.downwardAPI) || has(v.projected) || has(v.image) ? '' : 'volumes/other')
    - name: fromPod
      expression: >-
        [variables.pod.spec.?hostNetwork.orValue(false) ? 'host/network' : '',
        variables.pod.spec.?hostPID.orValue(false) ? 'host/pid' : '',
        variables.pod.spec.?hostIPC.orValue(false) ? 'host/ipc' : '']
        + variables.pod.metadata.?finalizers.orValue([]).map(f, 'finalizer/' + f)
    - name: allowed
      expression: "[\"\",\"configmap/kube-root-ca.crt\",\"configmap/istio-ca-root-cert\",\"configmap/openshift-service-ca.crt\"]"
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in variables.allowed) && !(t.matches('^(capability|host)/') && t.split('@')[0] in variables.allowed))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/of/' + t.substring(6, t.lastIndexOf('-exec-')) : t)
    # The needed declarations without repeats. Messages use this list, because they cannot ask the authorizer.
    - name: things
      expression: >-
        size(variables.reach) <= 80 ? [] : [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89,90,91,92,93,94,95,96,97,98,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119,120,121,122,123,124,125,126,127,128,129,130,131,132,133,134,135,136,137,138,139,140,141,142,143,144,145,146,147,148,149,150,151,152,153,154,155,156,157,158,159,160,161,162,163,164,165,166,167,168,169,170,171,172,173,174,175,176,177,178,179,180,181,182,183,184,185,186,187,188,189,190,191,192,193,194,195,196,197,198,199,200,201,202,203,204,205,206,207,208,209,210,211,212,213,214,215,216,217,218,219,220,221,222,223,224,225,226,227,228,229,230,231,232,233,234,235,236,237,238,239,240,241,242,243,244,245,246,247,248,249,250,251,252,253,254,255,256,257,258,259,260,261,262,263,264,265,266,267,268,269,270,271,272,273,274,275,276,277,278,279,280,281,282,283,284,285,286,287,288,289,290,291,292,293,294,295,296,297,298,299,300,301,302,303,304,305,306,307,308,309,310,311,312,313,314,315,316,317,318,319,320,321,322,323,324,325,326,327,328,329,330,331,332,333,334,335,336,337,338,339,340,341,342,343,344,345,346,347,348,349,350,351,352,353,354,355,356,357,358,359,360,361,362,363,364,365,366,367,368,369,370,371,372,373,374,375,376,377,378,379,380,381,382,383,384,385,386,387,388,389,390,391,392,393,394,395,396,397,398,399,400,401,402,403,404,405,406,407,408,409,410,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499,500,501,502,503,504,505,506,507,508,509,510,511]
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
    # Some declarations have two forms, and the likelier one is tried first: a privilege for all containers or for one,
    # a PersistentVolumeClaim by its name or without its executor's ID, and any other object by its name or with a
    # placeholder for the pod's name.
    - name: firstForms
      expression: "variables.things.map(t, t.matches('^(capability|host)/') ? t.split('@')[0] : t)"
    - name: secondForms
      expression: >-
        variables.things.map(t, t.contains(variables.target.metadata.name) && variables.resource == 'pods'
        ? t.replace(variables.target.metadata.name, '{pod}')
        : t.startsWith('claim/') ? 'claims/like/' + t.substring(6).findAll('[^0-9]+').join('') : t)
    # Attempts that release 0.1.0 started may have made these three wider declarations.
    - name: mayReachAnything
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['anything'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseAnyClaim
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/any'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseOnDemandClaims
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/on-demand'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
  validations:
    # One expression may ask the authorizer only twice, so each declaration has its own expression.
    - expression: >-
        size(variables.things) <= 80 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[80]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[80] != variables.firstForms[80] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[80]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[80].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[80].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[80]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 81 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[81]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[81] != variables.firstForms[81] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[81]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[81].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[81].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[81]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 82 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[82]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[82] != variables.firstForms[82] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[82]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[82].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[82].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[82]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 83 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[83]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[83] != variables.firstForms[83] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[83]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[83].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[83].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[83]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 84 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[84]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[84] != variables.firstForms[84] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[84]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[84].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[84].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[84]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 85 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[85]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[85] != variables.firstForms[85] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[85]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[85].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[85].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[85]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 86 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[86]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[86] != variables.firstForms[86] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[86]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[86].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[86].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[86]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 87 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[87]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[87] != variables.firstForms[87] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[87]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[87].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[87].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[87]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 88 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[88]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[88] != variables.firstForms[88] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[88]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[88].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[88].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[88]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 89 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[89]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[89] != variables.firstForms[89] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[89]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[89].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[89].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[89]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 90 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[90]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[90] != variables.firstForms[90] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[90]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[90].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[90].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[90]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 91 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[91]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[91] != variables.firstForms[91] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[91]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[91].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[91].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[91]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 92 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[92]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[92] != variables.firstForms[92] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[92]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[92].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[92].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[92]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 93 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[93]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[93] != variables.firstForms[93] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[93]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[93].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[93].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[93]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 94 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[94]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[94] != variables.firstForms[94] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[94]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[94].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[94].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[94]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 95 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[95]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[95] != variables.firstForms[95] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[95]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[95].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[95].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[95]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 96 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[96]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[96] != variables.firstForms[96] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[96]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[96].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[96].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[96]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 97 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[97]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[97] != variables.firstForms[97] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[97]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[97].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[97].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[97]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 98 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[98]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[98] != variables.firstForms[98] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[98]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[98].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[98].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[98]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 99 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[99]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[99] != variables.firstForms[99] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[99]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[99].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[99].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[99]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: "stoker.stoker.reach-6"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a + '@' + c.name)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged@' + c.name : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports@' + c.name : '']
        ).join(' ')).join(' ').split(' ')
    - name: fromProjections
      expression: >-
        variables.volumes.map(v, v.?projected.?sources.orValue([]).map(s,
          has(s.secret) ? 'secret/' + s.secret.name : has(s.configMap) ? 'configmap/' + s.configMap.name : ''
        ).join(' ')).join(' ').split(' ')
    - name: fromVolumes
      expression: >-
        variables.volumes.map(v,
          has(v.secret) ? 'secret/' + v.secret.secretName
          : has(v.configMap) ? 'configmap/' + v.configMap.name
          : has(v.persistentVolumeClaim) ? 'claim/' + v.persistentVolumeClaim.claimName
          : has(v.hostPath) ? 'hostpath:' + v.hostPath.path
          : has(v.nfs) ? 'nfs:' + v.nfs.server + ':' + v.nfs.path
          : has(v.csi) ? 'csi/' + v.csi.driver
          : has(v.ephemeral) ? 'volumes/ephemeral'
          : has(v.emptyDir) || has(v.downwardAPI) || has(v.projected) || has(v.image) ? '' : 'volumes/other')
    - name: fromPod
      expression: >-
        [variables.pod.spec.?hostNetwork.orValue(false) ? 'host/network' : '',
        variables.pod.spec.?hostPID.orValue(false) ? 'host/pid' : '',
        variables.pod.spec.?hostIPC.orValue(false) ? 'host/ipc' : '']
        + variables.pod.metadata.?finalizers.orValue([]).map(f, 'finalizer/' + f)
    - name: allowed
      expression: "[\"\",\"configmap/kube-root-ca.crt\",\"configmap/istio-ca-root-cert\",\"configmap/openshift-service-ca.crt\"]"
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in variables.allowed) && !(t.matches('^(capability|host)/') && t.split('@')[0] in variables.allowed))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/of/' + t.substring(6, t.lastIndexOf('-exec-')) : t)
    # The needed declarations without repeats. Messages use this list, because they cannot ask the authorizer.
    - name: things
      expression: >-
        size(variables.reach) <= 100 ? [] : [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89,90,91,92,93,94,95,96,97,98,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119,120,121,122,123,124,125,126,127,128,129,130,131,132,133,134,135,136,137,138,139,140,141,142,143,144,145,146,147,148,149,150,151,152,153,154,155,156,157,158,159,160,161,162,163,164,165,166,167,168,169,170,171,172,173,174,175,176,177,178,179,180,181,182,183,184,185,186,187,188,189,190,191,192,193,194,195,196,197,198,199,200,201,202,203,204,205,206,207,208,209,210,211,212,213,214,215,216,217,218,219,220,221,222,223,224,225,226,227,228,229,230,231,232,233,234,235,236,237,238,239,240,241,242,243,244,245,246,247,248,249,250,251,252,253,254,255,256,257,258,259,260,261,262,263,264,265,266,267,268,269,270,271,272,273,274,275,276,277,278,279,280,281,282,283,284,285,286,287,288,289,290,291,292,293,294,295,296,297,298,299,300,301,302,303,304,305,306,307,308,309,310,311,312,313,314,315,316,317,318,319,320,321,322,323,324,325,326,327,328,329,330,331,332,333,334,335,336,337,338,339,340,341,342,343,344,345,346,347,348,349,350,351,352,353,354,355,356,357,358,359,360,361,362,363,364,365,366,367,368,369,370,371,372,373,374,375,376,377,378,379,380,381,382,383,384,385,386,387,388,389,390,391,392,393,394,395,396,397,398,399,400,401,402,403,404,405,406,407,408,409,410,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499,500,501,502,503,504,505,506,507,508,509,510,511]
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
    # Some declarations have two forms, and the likelier one is tried first: a privilege for all containers or for one,
    # a PersistentVolumeClaim by its name or without its executor's ID, and any other object by its name or with a
    # placeholder for the pod's name.
    - name: firstForms
      expression: "variables.things.map(t, t.matches('^(capability|host)/') ? t.split('@')[0] : t)"
    - name: secondForms
      expression: >-
        variables.things.map(t, t.contains(variables.target.metadata.name) && variables.resource == 'pods'
        ? t.replace(variables.target.metadata.name, '{pod}')
        : t.startsWith('claim/') ? 'claims/like/' + t.substring(6).findAll('[^0-9]+').join('') : t)
    # Attempts that release 0.1.0 started may have made these three wider declarations.
    - name: mayReachAnything
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['anything'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseAnyClaim
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/any'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayUseOnDemandClaims
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/on-demand'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
  validations:
    # One expression may ask the authorizer only twice, so each declaration has its own expression.
    - expression: >-
        size(variables.things) <= 100 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[100]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[100] != variables.firstForms[100] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[100]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[100].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[100].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[100]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 101 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[101]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[101] != variables.firstForms[101] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[101]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[101].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[101].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[101]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 102 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[102]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[102] != variables.firstForms[102] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[102]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[102].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[102].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[102]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 103 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[103]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[103] != variables.firstForms[103] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[103]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[103].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[103].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[103]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 104 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[104]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[104] != variables.firstForms[104] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[104]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[104].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[104].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[104]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 105 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[105]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[105] != variables.firstForms[105] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[105]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[105].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[105].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[105]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 106 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[106]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[106] != variables.firstForms[106] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[106]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[106].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[106].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[106]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 107 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[107]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[107] != variables.firstForms[107] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[107]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[107].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[107].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[107]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 108 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[108]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[108] != variables.firstForms[108] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[108]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[108].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[108].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[108]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 109 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[109]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[109] != variables.firstForms[109] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[109]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[109].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[109].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[109]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 110 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[110]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[110] != variables.firstForms[110] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[110]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[110].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[110].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[110]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 111 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[111]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[111] != variables.firstForms[111] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[111]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[111].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[111].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[111]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 112 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[112]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[112] != variables.firstForms[112] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[112]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[112].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[112].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[112]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 113 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[113]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[113] != variables.firstForms[113] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[113]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[113].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[113].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[113]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 114 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[114]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[114] != variables.firstForms[114] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[114]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[114].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[114].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[114]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 115 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[115]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[115] != variables.firstForms[115] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[115]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[115].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[115].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[115]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 116 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[116]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[116] != variables.firstForms[116] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[116]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[116].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[116].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[116]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 117 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[117]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[117] != variables.firstForms[117] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[117]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[117].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[117].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[117]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 118 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[118]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[118] != variables.firstForms[118] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[118]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[118].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[118].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[118]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 119 || variables.mayReachAnything || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.firstForms[119]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.secondForms[119] != variables.firstForms[119] && authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.secondForms[119]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
        || variables.things[119].startsWith('claims/of/') && variables.mayUseOnDemandClaims || variables.things[119].startsWith('claim') && variables.mayUseAnyClaim
      messageExpression: >-
        'the job ' + variables.job + ' has not declared ' + variables.firstForms[119]
        + ' for its executors; add it to the manifest, or to generatedServiceAccount.executorAccess'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: "stoker.stoker.all"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: stoker.stoker
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: "stoker.stoker.reach-1.all"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: stoker.stoker.reach-1
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: "stoker.stoker.reach-2.all"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: stoker.stoker.reach-2
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: "stoker.stoker.reach-3.all"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: stoker.stoker.reach-3
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: "stoker.stoker.reach-4.all"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: stoker.stoker.reach-4
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: "stoker.stoker.reach-5.all"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: stoker.stoker.reach-5
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: "stoker.stoker.reach-6.all"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: stoker.stoker.reach-6
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {}
