# Generated from the chart by `make generate`. Apply the output of `stoker crds` first.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "stoker-flink"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    helm.sh/resource-policy: keep
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "stoker-spark"
  namespace: "stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    helm.sh/resource-policy: keep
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
# The webhook fills this in. Created here, it spares the webhook the right to create Secrets.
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
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["delete"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["list","delete"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["list","delete"]}
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["list","delete"]}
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
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkapplications"],"verbs":["list","watch","get","delete","create"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkapplications/status"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkapplications/finalizers"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["scheduledsparkapplications"],"verbs":["get","list","watch"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["scheduledsparkapplications/status"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["scheduledsparkapplications/finalizers"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkconnects"],"verbs":["get","list","watch"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkconnects/status"],"verbs":["update"]}
  - {"apiGroups":["sparkoperator.k8s.io"],"resources":["sparkconnects/finalizers"],"verbs":["update"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["update"]}
  - {"apiGroups":["networking.k8s.io"],"resources":["ingresses"],"verbs":["create","get","list","watch","delete"]}
  - {"apiGroups":["apiextensions.k8s.io"],"resourceNames":["sparkapplications.sparkoperator.k8s.io","scheduledsparkapplications.sparkoperator.k8s.io","sparkconnects.sparkoperator.k8s.io"],"resources":["customresourcedefinitions"],"verbs":["get"]}
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list","watch","create","get","delete","patch"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["list","watch","create","get","delete"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["list","watch","create","get","delete"]}
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["list","watch","create","get","delete"]}
  - {"apiGroups":["events.k8s.io"],"resources":["events"],"verbs":["create"]}
  - {"apiGroups":[""],"resources":["events"],"verbs":["list"]}
  - {"apiGroups":[""],"resources":["resourcequotas"],"verbs":["list","watch"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkdeployments"],"verbs":["list","watch","get","patch","create","delete"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkdeployments/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkdeployments/finalizers"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinksessionjobs"],"verbs":["list","watch","get","patch"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinksessionjobs/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkstatesnapshots"],"verbs":["list","watch","get","patch","create","delete"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkstatesnapshots/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkbluegreendeployments"],"verbs":["list","watch","get"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkbluegreendeployments/status"],"verbs":["update"]}
  - {"apiGroups":["flink.apache.org"],"resources":["flinkbluegreendeployments/finalizers"],"verbs":["update"]}
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["list","watch","create","patch","get","delete"]}
  - {"apiGroups":["apps"],"resources":["replicasets"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["list","watch","create","get","patch","delete"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["list","watch","create","get","delete"]}
  - {"apiGroups":["networking.k8s.io"],"resources":["ingresses"],"verbs":["list","watch","create","get","update","delete"]}
  - {"apiGroups":["events.k8s.io"],"resources":["events"],"verbs":["create"]}
  - {"apiGroups":[""],"resources":["events"],"verbs":["list"]}
  - {"apiGroups":["apiextensions.k8s.io"],"resourceNames":["flinkdeployments.flink.apache.org","flinksessionjobs.flink.apache.org","flinkstatesnapshots.flink.apache.org","flinkbluegreendeployments.flink.apache.org"],"resources":["customresourcedefinitions"],"verbs":["get"]}
  - {"apiGroups":[""],"resources":["pods/log"],"verbs":["get"]}
  - {"apiGroups":[""],"resources":["secrets"],"verbs":["create"]}
  - {"apiGroups":["policy"],"resources":["poddisruptionbudgets"],"verbs":["list","watch","create","get","delete"]}
  - {"apiGroups":[""],"resources":["serviceaccounts"],"verbs":["list","watch","create","get","delete"]}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resources":["rolebindings"],"verbs":["list","watch","create","get","delete"]}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resourceNames":["stoker-job-driver","stoker-job-declared","stoker-job-run-executors","stoker-job-create-executors","stoker-job-delete-executors","stoker-job-mark-pods","stoker-job-create-executor-config","stoker-job-delete-executor-config","stoker-job-delete-service","stoker-job-create-claims","stoker-job-reuse-claims","stoker-job-delete-claims","stoker-job-delete-singly","stoker-job-statefulsets","stoker-job-deployments","stoker-job-run-taskmanagers","stoker-job-keep-ha-data","stoker-job-publish-ports"],"resources":["clusterroles"],"verbs":["bind"]}
  - {"apiGroups":["authorization.k8s.io"],"resources":["localsubjectaccessreviews"],"verbs":["create"]}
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
kind: ClusterRoleBinding
metadata:
  name: "stoker.stoker"
  labels:
    app.kubernetes.io/name: stoker
    app.kubernetes.io/instance: "stoker"
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "stoker.stoker"}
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
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "stoker.stoker-webhook"}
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
    helm.sh/resource-policy: keep
rules:
  - {"apiGroups":[""],"resources":["pods"],"verbs":["get","list","watch","deletecollection","create","delete","patch"]}
  - {"apiGroups":[""],"resources":["configmaps"],"verbs":["create","deletecollection","list","delete"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["deletecollection","list","delete"]}
  - {"apiGroups":[""],"resources":["persistentvolumeclaims"],"verbs":["create","list","deletecollection","delete"]}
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
    helm.sh/resource-policy: keep
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stoker-flink"}
subjects:
  - {kind: ServiceAccount, namespace: "stoker", name: "stoker-flink"}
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
    helm.sh/resource-policy: keep
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stoker-spark"}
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
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stoker-election"}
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
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stoker.stoker-webhook"}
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
      - {apiGroups: [flink.apache.org], apiVersions: [v1beta1], resources: [flinkbluegreendeployments], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    # The operator makes the same checks.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.flinkdeployments.flink.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-flink-apache-org-v1beta1-flinkdeployment}
    rules:
      - {apiGroups: [flink.apache.org], apiVersions: [v1beta1], resources: [flinkdeployments], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    # The operator makes the same checks.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.flinksessionjobs.flink.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-flink-apache-org-v1beta1-flinksessionjob}
    rules:
      - {apiGroups: [flink.apache.org], apiVersions: [v1beta1], resources: [flinksessionjobs], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    # The operator makes the same checks.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.flinkstatesnapshots.flink.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-flink-apache-org-v1beta1-flinkstatesnapshot}
    rules:
      - {apiGroups: [flink.apache.org], apiVersions: [v1beta1], resources: [flinkstatesnapshots], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    # The operator makes the same checks.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.scheduledsparkapplications.kubeflow.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-sparkoperator-k8s-io-v1beta2-scheduledsparkapplication}
    rules:
      - {apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2], resources: [scheduledsparkapplications], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    # The operator makes the same checks.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.sparkapplications.kubeflow.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-sparkoperator-k8s-io-v1beta2-sparkapplication}
    rules:
      - {apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2], resources: [sparkapplications], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    # The operator makes the same checks.
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: all.sparkconnects.kubeflow.stoker.dev
    clientConfig:
      service: {namespace: "stoker", name: "stoker-webhook", path: /validate-sparkoperator-k8s-io-v1alpha1-sparkconnect}
    rules:
      - {apiGroups: [sparkoperator.k8s.io], apiVersions: [v1alpha1], resources: [sparkconnects], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    # The operator makes the same checks.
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
    - name: isFlink
      expression: variables.account.startsWith('stoker-job-flink-')
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    # Spark names a workload after its application, and labels all else with it.
    - name: app
      expression: >-
        !variables.isWorkload ? variables.target.metadata.?labels[?'spark-app-selector'].orValue('')
        : variables.target.metadata.name.matches('^spark-[sd]-.+-[0-9]+$')
        ? variables.target.metadata.name.substring(8, variables.target.metadata.name.lastIndexOf('-')) : ''
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged' : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports' : '']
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
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in ["","configmap/kube-root-ca.crt","configmap/istio-ca-root-cert","configmap/openshift-service-ca.crt"]))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/on-demand' : t)
    - name: mayUseAnyClaim
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['claims/any'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    - name: mayReachAnything
      expression: "authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['anything'])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
    # Each thing once, by its first place in the list. Messages use this, and they cannot ask the authorizer.
    - name: things
      expression: >-
        [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89,90,91,92,93,94,95,96,97,98,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119,120,121,122,123,124,125,126,127,128,129,130,131,132,133,134,135,136,137,138,139,140,141,142,143,144,145,146,147,148,149,150,151,152,153,154,155,156,157,158,159,160,161,162,163,164,165,166,167,168,169,170,171,172,173,174,175,176,177,178,179,180,181,182,183,184,185,186,187,188,189,190,191,192,193,194,195,196,197,198,199,200,201,202,203,204,205,206,207,208,209,210,211,212,213,214,215,216,217,218,219,220,221,222,223,224,225,226,227,228,229,230,231,232,233,234,235,236,237,238,239,240,241,242,243,244,245,246,247,248,249,250,251,252,253,254,255]
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
  validations:
    # Flink's names tell whose an object is.
    - expression: >-
        !variables.isFlink || (variables.resource == 'pods' ? request.operation != 'UPDATE'
        && variables.target.metadata.name.matches('^' + variables.job + '-taskmanager-[0-9]+-[0-9]+$')
        && variables.target.metadata.?labels[?'app'].orValue('') == variables.job
        && variables.target.metadata.labels[?'component'].orValue('') == 'taskmanager'
        : variables.resource == 'configmaps' ? variables.target.metadata.name.matches('^' + variables.job + '-(cluster|[0-9a-f]{32})-config-map$')
        : variables.resource == 'services' && request.operation == 'UPDATE' && variables.target.metadata.name in [variables.job, variables.job + '-rest']
        && ['selector', 'type', 'externalIPs'].all(k, dyn(object).spec[?k] == dyn(oldObject).spec[?k]))
      messageExpression: "'this is neither a TaskManager nor the HA data of the cluster ' + variables.job"
      reason: Forbidden
    - expression: >-
        !variables.isFlink || request.operation == 'DELETE' || !has(dyn(object).metadata.finalizers) && !('stoker.dev/kind' in dyn(object).metadata.?labels.orValue({}))
        || variables.resource == 'services' && ['labels', 'finalizers', 'ownerReferences'].all(k, dyn(object).metadata[?k] == dyn(oldObject).metadata[?k])
      message: a JobManager may set no finalizer, and none of Stoker's labels
      reason: Forbidden
    - expression: "variables.isFlink || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format(['app/' + variables.app])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()"
      messageExpression: "'this does not belong to the running attempt of the job ' + variables.job"
      reason: Forbidden
    - expression: >-
        variables.isFlink || request.operation != 'UPDATE' || has(request.subResource) || variables.resource == 'pods'
        && dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
        && dyn(object).metadata.?finalizers == dyn(oldObject).metadata.?finalizers
        && ['spark-app-selector', 'spark-role', 'stoker.dev/kind', 'stoker.dev/job', 'stoker.dev/attempt', 'sparkoperator.k8s.io/app-name']
        .all(k, dyn(object).metadata.?labels[?k] == dyn(oldObject).metadata.?labels[?k])
      message: a driver may not change whose a pod is, or its finalizers
      reason: Forbidden
    - expression: >-
        variables.isFlink || !variables.creates || !has(variables.target.metadata.finalizers) && variables.target.metadata.name.matches(
        variables.isWorkload ? '^spark-[sd]-.+-[0-9]+$'
        : variables.resource == 'pods' ? '-exec-[0-9]+$' : '^spark-exec-[0-9a-f]+-conf-map$')
        || variables.resource == 'persistentvolumeclaims'
      message: a driver may create only what Spark does, under the names that Spark gives and with no finalizer
      reason: Forbidden
    # A workload with a wider selector would adopt other pods, and delete them.
    - expression: >-
        variables.isFlink || !variables.makesPods || variables.pod.metadata.?labels[?'spark-role'].orValue('') == 'executor'
        && variables.pod.metadata.labels[?'spark-app-selector'].orValue('') == variables.app
        && variables.pod.metadata.labels[?'stoker.dev/job'].orValue('') == variables.job
        && variables.pod.metadata.labels[?'sparkoperator.k8s.io/app-name'].orValue(variables.job) == variables.job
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
      messageExpression: "'the job ' + variables.job + ' does not run its executors under that account'"
      reason: Forbidden
    - expression: >-
        variables.claims.all(c, !has(c.spec.dataSource) && !has(c.spec.dataSourceRef) && !has(c.spec.volumeName) && !has(c.spec.selector))
      message: a driver may create only empty claims
      reason: Forbidden
    - expression: size(variables.things) <= 22 && size(variables.reach) <= 256 || variables.mayReachAnything
      messageExpression: "'this reaches more than the job ' + variables.job + ' has declared'"
      reason: Forbidden
    # One expression may ask the authorizer only twice, so each thing has its own.
    - expression: >-
        size(variables.things) <= 0 || variables.mayReachAnything || variables.things[0].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[0]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[0] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 1 || variables.mayReachAnything || variables.things[1].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[1]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[1] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 2 || variables.mayReachAnything || variables.things[2].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[2]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[2] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 3 || variables.mayReachAnything || variables.things[3].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[3]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[3] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 4 || variables.mayReachAnything || variables.things[4].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[4]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[4] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 5 || variables.mayReachAnything || variables.things[5].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[5]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[5] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 6 || variables.mayReachAnything || variables.things[6].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[6]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[6] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 7 || variables.mayReachAnything || variables.things[7].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[7]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[7] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 8 || variables.mayReachAnything || variables.things[8].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[8]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[8] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 9 || variables.mayReachAnything || variables.things[9].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[9]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[9] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 10 || variables.mayReachAnything || variables.things[10].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[10]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[10] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 11 || variables.mayReachAnything || variables.things[11].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[11]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[11] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 12 || variables.mayReachAnything || variables.things[12].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[12]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[12] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 13 || variables.mayReachAnything || variables.things[13].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[13]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[13] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 14 || variables.mayReachAnything || variables.things[14].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[14]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[14] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 15 || variables.mayReachAnything || variables.things[15].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[15]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[15] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 16 || variables.mayReachAnything || variables.things[16].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[16]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[16] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 17 || variables.mayReachAnything || variables.things[17].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[17]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[17] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 18 || variables.mayReachAnything || variables.things[18].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[18]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[18] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 19 || variables.mayReachAnything || variables.things[19].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[19]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[19] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 20 || variables.mayReachAnything || variables.things[20].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[20]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[20] + ' for its executors'"
      reason: Forbidden
    - expression: >-
        size(variables.things) <= 21 || variables.mayReachAnything || variables.things[21].startsWith('claim') && variables.mayUseAnyClaim
        || authorizer.serviceAccount(request.namespace, [variables.account + '.' + '%x'.format([variables.things[21]])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[21] + ' for its executors'"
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
