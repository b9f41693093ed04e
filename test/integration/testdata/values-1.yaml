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

crds:
  # The CRDs are upgraded with the chart, and stay after an uninstall.
  install: true
  # CRDs to leave alone, such as sparkapplications.sparkoperator.k8s.io while another operator owns it.
  skip: []

# The namespaces whose jobs are run: those listed, and those selected. With neither, all.
# With a list alone, the operator has Roles there and no permission anywhere else.
watchNamespaces: []
# A label selector: text such as "team=data", or matchLabels and matchExpressions.
watchNamespaceSelector:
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
  resources:
    requests:
      cpu: 10m
      memory: 32Mi
  serviceAccount:
    create: true
    # By default <release>-webhook.
    name: ""
    annotations: {}
  # Has cert-manager issue the certificate. The webhook then has no permission at all.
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
# debug, info or error.
logLevel: info
# Further flags for `stoker controller start`.
extraArgs: []

# Replicas beyond the first stand by.
replicas: 1
resources:
  requests:
    cpu: 100m
    memory: 128Mi
# These go on all of the chart's pods.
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
