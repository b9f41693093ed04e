image:
  # Where `make image PUSH=...` put the image.
  repository: stoker
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The APIs to serve. One that is off gets no CRD and no permissions.
apis:
  kubeflow: true
  flink: true
  apache: false
  stackable: false

crds:
  # The CRDs are upgraded with the chart, and stay after an uninstall.
  install: true
  # CRDs to leave alone while another operator owns them. sparkapplications.sparkoperator.k8s.io stands for all three of Kubeflow's.
  skip: []

# The namespaces whose jobs are run: those listed, and those selected. With neither, all.
# With a list alone, the operator has Roles there and no permission anywhere else.
watchNamespaces: []
# A label selector: text such as "team=data", or matchLabels and matchExpressions.
watchNamespaceSelector:
# The same for the resources themselves, so that several releases can share a namespace. By default all are served.
jobSelector:
# False for an installer who may create nothing outside namespaces. That leaves out the CRDs, the confinement and the
# webhook, and needs watchNamespaces.
clusterResources: true

# A job that names no service account gets its own. If false, it runs under its namespace's default account.
generateJobAccounts: true
# What such a job may put in spec.serviceAccountAnnotations, as KEY or KEY=VALUE.
# Here and below, * stands for anything and {namespace} for the job's namespace.
allowedAccountAnnotations: [eks.amazonaws.com/*, iam.gke.io/*, azure.workload.identity/*]
# The accounts that a job may name, as NAME or NAMESPACE/NAME. Stoker's own are always refused.
allowedJobAccounts: ["*"]
# Checks the account that a job names, and says in its status what that lacks.
preflight: true

# The admission policy that holds a generated account to its own job.
confinement:
  enabled: true
  # What any executor or TaskManager may reach without its job declaring it: list what your mutating webhooks add to pods.
  # docs/security.md has the forms.
  allow: [configmap/istio-ca-root-cert, configmap/openshift-service-ca.crt]

# The namespaces that get the shared job account: by default the listed ones, or else the release's.
jobNamespaces: []
# The account for jobs that name one. It may do all that any driver needs, is not confined, and stays after an uninstall.
jobServiceAccount:
  create: true
  # By default <release>-spark. The Kubeflow chart's is spark-operator-spark, and Apache's is spark.
  name: ""
  # Further accounts of the same kind.
  extraNames: []
  annotations: {}

# The same for Flink clusters that name one.
flinkServiceAccount:
  create: true
  # By default <release>-flink. The Apache chart's is flink.
  name: ""
  extraNames: []
  annotations: {}

flink:
  # Options under every resource's flinkConfiguration, and the operator's own keys, each as KEY: VALUE. See docs/flink.md.
  defaultConfiguration: {}
  # Serves clusters whose REST API has TLS. The operator may then read any Secret in the watched namespaces by its name.
  restTLS: false

kueue:
  # Has Kueue admit each of Apache's jobs that has the label of a queue. Kueue drives Kubeflow's jobs itself, with no need of this.
  enabled: false

stackable:
  # The release whose image a resource gets if it names none.
  version: 26.3.0
  # Without Stackable's secret operator, a secretClass is the Secret of that name. This finds one by the class's label
  # too, and for that lets the operator list the Secrets of the watched namespaces.
  findSecretsByLabel: false

# The operator's own account.
serviceAccount:
  create: true
  # By default the release's name.
  name: ""
  annotations: {}

# `stoker rbac` prints the roles for those who manage them apart. An empty name is one made from the release's.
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
  # The roles that generated accounts are bound to. They stay after an uninstall. The default prefix is <release>-job-.
  generatedRoles: {create: true, prefix: ""}

# Refuses a job that cannot work as it is applied, and shows its warnings. While it is down, jobs are let through.
webhook:
  enabled: true
  replicas: 1
  timeoutSeconds: 5
  # Refuses a Spark job whose driver and first executors do not all fit its namespace's quotas. Otherwise it waits for room.
  resourceQuotaEnforcement: false
  resources:
    requests:
      cpu: 10m
      memory: 32Mi
  serviceAccount:
    create: true
    # By default <release>-webhook.
    name: ""
    annotations: {}
  # Has cert-manager issue the certificate. The webhook then needs no permission for it.
  certManager:
    enabled: false
    # By default a self-signing Issuer of the chart's.
    issuerRef: {}

# `helm test` checks that each account has the permissions that it needs, and no others.
tests:
  foreignNamespace: kube-system
  # Resources that your cluster opens to every account, such as "*.openshift.io".
  tolerate: []

# How long a finished job's driver, logs and other objects are kept: 10m, 1d, 15d2h, 0 or never.
cleanup:
  # For a job whose spec.cleanup does not say. Empty means its API's own default, which for Kubeflow's is never and for Flink's a day.
  afterSucceeded: ""
  afterFailed: ""
  # For every job, whatever it says.
  atLatest: ""
# Reads a failed driver's log for its error, and keeps its end in a Secret until cleanup.
logTails: true
# Lets a job ask for a PodDisruptionBudget, which holds up a drain for as long as its driver runs.
driverDisruptionBudgets: true
# Holds each driver pod until its outcome is stored, so that a deleted pod cannot take its result with it.
driverFinalizer: true
# Gives each running job a Service for its UI.
uiService: true
uiIngress:
  # Gives it an Ingress too, at a URL such as "{{$appName}}.spark.example.com" or "spark.example.com/{{$appNamespace}}/{{$appName}}".
  urlFormat: ""
  # These also apply to the Ingresses of driverIngressOptions. A job's own annotations or certificates replace those here.
  className: ""
  annotations: {}
  tls: []

# Starts a job that names a batch scheduler as a gang: volcano, yunikorn, or one with the coscheduling plugin.
batchScheduler:
  enabled: false
  # The schedulers that have that plugin.
  kubeSchedulerNames: [kube-scheduler, scheduler-plugins-scheduler]
  # For a job that names no scheduler.
  default: ""

schedules:
  # The most runs that one schedule may have active; 0 for any number.
  maxActiveRuns: 0
  # The unit of the time in a run's name: nanos, micros, millis, seconds or minutes.
  timestampPrecision: nanos

# docs/kubeflow.md says what each does.
featureGates:
  PartialRestart: false
  LoadSparkDefaults: false
  DefaultTimeToLive: false
  RestSubmitter: false
# The text of a spark-defaults.conf for every SparkApplication, under the gate LoadSparkDefaults.
sparkDefaults: ""
# For a SparkApplication that has none, under the gate DefaultTimeToLive.
defaultTimeToLiveSeconds: 0

# How the operator reaches a submitter, under the gate RestSubmitter. See docs/submitter.md.
restSubmitter:
  # By default that of the chart's own submitter.
  url: ""
  # A Secret with tls.crt, tls.key and ca.crt, for mutual TLS.
  tlsSecret: ""
  startupTimeoutSeconds: 300
  requestTimeout: 2m
  # The number of requests in all.
  maxRetries: 3
  initialBackoff: 2s

# A service that creates Spark drivers on request, for this operator or the Kubeflow one.
submitter:
  enabled: false
  # The only namespaces that it serves and has roles in.
  namespaces: []
  # A Secret with tls.crt and tls.key for <release>-submitter.<namespace>.svc, and in ca.crt the authority of its clients.
  tlsSecret: ""
  # Asks for no client certificate. Whoever reaches the Service can then run any pod in those namespaces.
  allowUnauthenticated: false
  # For requests that do not say, as the Kubeflow operator's do not.
  sparkVersion: "3.5"
  maxRequestBytes: 2097152
  replicas: 1
  resources:
    requests:
      cpu: 50m
      memory: 64Mi
  serviceAccount:
    create: true
    # By default <release>-submitter.
    name: ""
    annotations: {}

metrics:
  # What goes before the names of the series spark_application_* and spark_executor_*, and the labels of a job that they carry.
  prefix: ""
  labels: [app_type]
  # Names queues and workers as the Kubeflow operator does: sparkapplication, with no group after it.
  shortControllerNames: false
  # These two need the Prometheus Operator. The labels are for its selectors.
  podMonitor: {enabled: false, interval: 30s, labels: {}}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}

# debug, info or error.
logLevel: info
# json or console.
logEncoder: json
# Further flags for `stoker controller start`.
extraArgs: []

# Replicas beyond the first stand by.
replicas: 1
# Enough for 1,000 live Spark jobs; docs/performance.md has the rest. A limit is left to you: one too low stops all launches.
resources:
  requests:
    cpu: 100m
    memory: 128Mi
# Further containers in the operator's pod.
extraContainers: []

# These apply to the operator, the webhook and the submitter.
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
# One with no labelSelector spreads each of them apart.
topologySpreadConstraints: []
# For each that has more than one replica.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
# Opens only the one port of each. The lists hold NetworkPolicy peers.
networkPolicy:
  enabled: false
  # Empty means anyone. The API server is often outside the pods' network.
  metricsFrom: []
  webhookFrom: []
  # Besides this release's operator.
  submitterFrom: []
  # Rules for what they may reach: DNS, the API server, a submitter, JobManagers and servers of jars. Empty means anything.
  egress: []

# These go on all of the chart's pods. They name no user or group, so OpenShift can assign its own.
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
