# Generated from values.yaml by `make generate`.
image:
  repository: stoker
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
apis:
  kubeflow: true
  flink: true
  apache: false
  stackable: false
crds:
  install: true
  skip: []
watchNamespaces: []
watchNamespaceSelector:
jobSelector:
clusterResources: true
generateJobAccounts: true
allowedAccountAnnotations: [eks.amazonaws.com/*, iam.gke.io/*, azure.workload.identity/*]
allowedJobAccounts: ["*"]
preflight: true
confinement:
  enabled: true
  allow: [configmap/istio-ca-root-cert, configmap/openshift-service-ca.crt]
jobNamespaces: []
jobServiceAccount:
  create: true
  name: ""
  extraNames: []
  annotations: {}
flinkServiceAccount:
  create: true
  name: ""
  extraNames: []
  annotations: {}
flink:
  defaultConfiguration: {}
  restTLS: false
kueue:
  enabled: false
stackable:
  version: 26.3.0
  findSecretsByLabel: false
serviceAccount:
  create: true
  name: ""
  annotations: {}
rbac:
  create: true
  operatorRole: {create: true, name: ""}
  operatorRoleBinding: {create: true, name: ""}
  electionRole: {create: true, name: ""}
  electionRoleBinding: {create: true, name: ""}
  webhookRole: {create: true, name: ""}
  webhookRoleBinding: {create: true, name: ""}
  quotaRole: {create: true, name: ""}
  quotaRoleBinding: {create: true, name: ""}
  submitterRole: {create: true, name: ""}
  submitterRoleBinding: {create: true, name: ""}
  jobRole: {create: true, name: ""}
  jobRoleBinding: {create: true, name: ""}
  flinkRole: {create: true, name: ""}
  flinkRoleBinding: {create: true, name: ""}
  generatedRoles: {create: true, prefix: ""}
webhook:
  enabled: true
  replicas: 1
  timeoutSeconds: 5
  resourceQuotaEnforcement: false
  resources:
    requests:
      cpu: 10m
      memory: 32Mi
  serviceAccount:
    create: true
    name: ""
    annotations: {}
  certManager:
    enabled: false
    issuerRef: {}
tests:
  foreignNamespace: kube-system
  tolerate: []
cleanup:
  afterSucceeded: ""
  afterFailed: ""
  atLatest: ""
logTails: true
driverDisruptionBudgets: true
driverFinalizer: true
uiService: true
uiIngress:
  urlFormat: ""
  className: ""
  annotations: {}
  tls: []
batchScheduler:
  enabled: false
  kubeSchedulerNames: [kube-scheduler, scheduler-plugins-scheduler]
  default: ""
schedules:
  maxActiveRuns: 0
  timestampPrecision: nanos
featureGates:
  PartialRestart: false
  LoadSparkDefaults: false
  DefaultTimeToLive: false
  RestSubmitter: false
sparkDefaults: ""
defaultTimeToLiveSeconds: 0
restSubmitter:
  url: ""
  tlsSecret: ""
  startupTimeoutSeconds: 300
  requestTimeout: 2m
  maxRetries: 3
  initialBackoff: 2s
submitter:
  enabled: false
  namespaces: []
  tlsSecret: ""
  allowUnauthenticated: false
  sparkVersion: "3.5"
  maxRequestBytes: 2097152
  replicas: 1
  resources:
    requests:
      cpu: 50m
      memory: 64Mi
  serviceAccount:
    create: true
    name: ""
    annotations: {}
metrics:
  prefix: ""
  labels: [app_type]
  shortControllerNames: false
  podMonitor: {enabled: false, interval: 30s, labels: {}}
  alerts: {enabled: false, labels: {}}
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}
logLevel: info
logEncoder: json
extraArgs: []
replicas: 1
resources:
  requests:
    cpu: 100m
    memory: 128Mi
extraContainers: []
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
topologySpreadConstraints: []
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
networkPolicy:
  enabled: false
  metricsFrom: []
  webhookFrom: []
  submitterFrom: []
  egress: []
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
