image:
  # Where `make image PUSH=...` put the image.
  repository: stoker
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The namespaces whose jobs are run: those listed, and those selected. With neither, all.
# With a list alone, the operator has Roles there and no permission anywhere else.
watchNamespaces: []
# A label selector: text such as "team=data", or matchLabels and matchExpressions.
watchNamespaceSelector:
# A label selector for the resources that are served, so that several releases can share a namespace. By default all.
jobSelector:
# False for an installer who may create nothing outside namespaces. That leaves out the CRDs, the confinement and the
# webhook, and needs watchNamespaces.
clusterResources: true

# The admission policy that confines a generated ServiceAccount to its own job.
confinement:
  enabled: true
  # What any executor or TaskManager may use without its job declaring it. docs/concepts/security.md has the forms.
  # What your mutating webhooks add to pods needs no entry: Stoker finds it with a dry run.
  allow: [configmap/istio-ca-root-cert, configmap/openshift-service-ca.crt]

# The namespaces that get the shared ServiceAccounts for jobs: by default the listed ones, or else the release's.
jobNamespaces: []
# The shared ServiceAccount that Spark jobs can name. It may do all that any driver needs, is not confined, and stays
# after an uninstall.
jobServiceAccount:
  create: true
  # By default <release>-spark. The Kubeflow chart's is spark-operator-spark, and Apache's is spark.
  name: ""
  # Further ServiceAccounts with the same permissions.
  extraNames: []
  annotations: {}

# The shared ServiceAccount that Flink clusters can name.
flinkServiceAccount:
  create: true
  # By default <release>-flink. See flink.createFlinkAccount too.
  name: ""
  extraNames: []
  annotations: {}

# The operator's own ServiceAccount.
serviceAccount:
  create: true
  # By default the release's name.
  name: ""
  annotations: {}

# `stoker rbac` prints the roles if you manage them outside the chart. An empty name is derived from the release's.
rbac:
  create: true
  operatorRole: {create: true, name: ""}
  operatorRoleBinding: {create: true, name: ""}
  electionRole: {create: true, name: ""}
  electionRoleBinding: {create: true, name: ""}
  webhookRole: {create: true, name: ""}
  webhookRoleBinding: {create: true, name: ""}
  # The webhook's role in each watched namespace, to read quotas and to check a Flink job's ServiceAccount.
  quotaRole: {create: true, name: ""}
  quotaRoleBinding: {create: true, name: ""}
  submitterRole: {create: true, name: ""}
  submitterRoleBinding: {create: true, name: ""}
  serverRole: {create: true, name: ""}
  serverRoleBinding: {create: true, name: ""}
  # The Stoker server's role in each watched namespace, to read jobs, pods and logs.
  recordingRole: {create: true, name: ""}
  recordingRoleBinding: {create: true, name: ""}
  jobRole: {create: true, name: ""}
  jobRoleBinding: {create: true, name: ""}
  flinkRole: {create: true, name: ""}
  flinkRoleBinding: {create: true, name: ""}
  # The roles that generated ServiceAccounts are bound to. They stay after an uninstall.
  # The default prefix is <release>-job-.
  generatedRoles: {create: true, prefix: ""}
  # The ClusterRoles that add Stoker's kinds to the built-in roles view, edit and admin.
  # By default their names start with <release>.<namespace>.
  userRoles: {create: true, prefix: ""}

# Refuses a job that cannot work as it is applied, and shows its warnings. While it is down, jobs are admitted.
webhook:
  enabled: true
  replicas: 1
  timeoutSeconds: 5
  # Refuses a Spark job whose driver and first executors do not all fit its namespace's quotas.
  # If false, such a job waits until it fits.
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
  # Lets cert-manager issue the certificate. The webhook then needs no permission for it.
  certManager:
    enabled: false
    # By default a self-signing Issuer of the chart's.
    issuerRef: {}

# `helm test` checks that each ServiceAccount has the permissions that it needs, and no others.
tests:
  # An unrelated namespace, in which each ServiceAccount should have only its cluster-wide permissions.
  foreignNamespace: kube-system
  # Resources that your cluster opens to every ServiceAccount, such as "*.openshift.io".
  tolerate: []

# How the operator reaches a submitter, under the gate RestSubmitter. See docs/operations/submitter.md.
restSubmitter:
  # By default the URL of the chart's own submitter.
  url: ""
  # A Secret with tls.crt, tls.key and ca.crt, for mutual TLS.
  tlsSecret: ""
  startupTimeoutSeconds: 300
  requestTimeout: 2m
  # The maximum number of requests for one submission, the first included.
  maxRetries: 3
  initialBackoff: 2s

# A service that creates Spark drivers on request, for this operator or the Kubeflow one.
submitter:
  enabled: false
  # The only namespaces that it serves and has roles in.
  namespaces: []
  # A Secret with tls.crt and tls.key for <release>-submitter.<namespace>.svc, and with the CA certificate of its
  # clients in ca.crt.
  tlsSecret: ""
  # Asks for no client certificate. Whoever reaches the Service can then run any pod in those namespaces.
  allowUnauthenticated: false
  # The Spark version for requests that name none, such as the Kubeflow operator's.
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

# Keeps the record, the logs and the usage of every run after its resource is gone. See docs/operations/history.md.
# Only one release in a cluster can have it.
history:
  enabled: false
  # The volume for the SQLite database and the logs. It stays after an uninstall.
  volume: {size: 20Gi, storageClassName: "", existingClaim: ""}
  # A Secret with a PostgreSQL URL, such as postgres://user:password@host/database, to use in place of SQLite.
  database: {secretName: "", secretKey: url}
  logs:
    # An object store to use in place of the volume: s3://bucket/prefix?region=eu-west-1, gs://... or azblob://...
    url: ""
    # Of a longer log, the start and the end are kept.
    maxSize: 256Mi
  retention:
    # How long a run is kept after it has succeeded, or has ended in any other way, in days or hours.
    succeeded: 30d
    failed: 90d
    # How long the usage of a day is kept.
    usage: 400d
    # Beyond this size of records and logs, the oldest runs are deleted. Keep it a quarter below the volume's size.
    maxSize: 15Gi
  # What one requested core and one requested GiB cost for an hour.
  prices: {coreHour: 0, gibHour: 0, currency: USD}
  # Links from each run to other systems, each with a name and a url. The url may hold {namespace}, {job}, {id}, {start},
  # {end}, {startMillis} and {endMillis}.
  links: []
  # The Spark UI of finished runs.
  sparkUI:
    # Where Spark jobs write their event logs, such as s3a://bucket/events. Each job's image needs the connector for it.
    eventLogDir: ""
    # Further default properties that jobs need to write there, and the properties that the server needs to read there.
    jobProperties: {}
    serverProperties: {}
    # The image of the Spark history server. It needs the connector too, and a Spark at least as new as the jobs'.
    image: apache/spark:4.1.2
    heap: 1g
    resources:
      requests:
        cpu: 100m
        memory: 1400Mi

# One console for all users, with sign-in and every job's UI. See docs/operations/console.md.
console:
  enabled: false
  # The address at which browsers reach the console. The default works with kubectl port-forward.
  url: http://localhost:8090
  # Each job's UI gets a host under this domain, which needs a wildcard in DNS and in the certificate. Choose a domain with
  # no other use. Without an Ingress or an HTTPRoute, the default is the host of url.
  uiDomain: ""
  # The name that the pages show for this cluster.
  clusterName: ""
  signIn:
    # token, oidc or proxy.
    method: token
    sessionLifetime: 8h
    # A Secret with the OIDC client's secret, or with the secret that the proxy sends in the header Stoker-Proxy-Secret.
    secretName: ""
    secretKey: secret
    # What goes before the names from OIDC or a proxy, as the subjects of RoleBindings have them.
    usernamePrefix: "sso:"
    groupsPrefix: "sso:"
    oidc: {issuer: "", clientID: "", scopes: [email, profile], usernameClaim: email, groupsClaim: groups}
    proxy: {userHeader: X-Forwarded-Email, groupsHeader: ""}
  # Annotations for the Service <release>-console, such as those that give a load balancer the health check /healthz.
  serviceAnnotations: {}
  # An Ingress, or an HTTPRoute of the Gateway API, for the console's host and the hosts of the UIs.
  ingress: {enabled: false, className: "", tlsSecretName: "", annotations: {}}
  httpRoute: {enabled: false, parentRefs: [], annotations: {}}

# The Stoker server, which runs while history or console is enabled.
server:
  resources:
    requests:
      cpu: 50m
      memory: 256Mi
  serviceAccount:
    create: true
    # By default <release>-server.
    name: ""
    annotations: {}
  # These apply to both containers of the Stoker server, for instance to give them credentials for an object store.
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []

metrics:
  # A prefix for the series spark_application_* and spark_executor_*, and the labels of a job that they carry.
  prefix: ""
  labels: [app_type]
  # Names queues and workers as the Kubeflow operator does: sparkapplication, with no group after it.
  shortControllerNames: false
  # podMonitor and alerts need the Prometheus Operator. The labels are for its selectors.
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

# Replicas of the operator. One leads and does the work, and the others stand by.
replicas: 1
# Enough for 1,000 live Spark jobs; docs/operations/sizing.md has other sizes.
# There is no default limit, because one that is too low stops all launches.
resources:
  requests:
    cpu: 100m
    memory: 128Mi
# Further containers in the operator's pod.
extraContainers: []

# These apply to the operator, the webhook, the submitter and the Stoker server.
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
# A constraint with no labelSelector selects the pods of its own Deployment.
topologySpreadConstraints: []
# A PodDisruptionBudget for each of Stoker's Deployments that has more than one replica.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
# A NetworkPolicy for each of Stoker's Deployments, which opens only its own ports. The lists hold NetworkPolicy peers.
networkPolicy:
  enabled: false
  # Who may reach the metrics, and who the webhook and the Stoker server. Empty means anyone. The API server is often
  # outside the pods' network.
  metricsFrom: []
  webhookFrom: []
  # Who may reach the console, such as the Ingress controller or the sign-in proxy.
  consoleFrom: []
  # Who may reach the submitter, besides this release's operator.
  submitterFrom: []
  # Egress rules. The pods need DNS, the API server, a submitter, JobManagers and servers of jars. The Stoker server also
  # needs drivers, its stores and the OIDC provider. Empty means anything.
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

# ---- The rest of this file is generated from internal/registry and the tables of settings by `make generate`. ----

apis:
  # Serves sparkoperator.k8s.io: SparkApplication, ScheduledSparkApplication, SparkConnect. If false, these kinds get no
  # CRDs and no permissions.
  kubeflow: true
  # Serves flink.apache.org: FlinkDeployment, FlinkSessionJob, FlinkStateSnapshot, FlinkBlueGreenDeployment. If false,
  # these kinds get no CRDs and no permissions.
  flink: true
  # Serves spark.apache.org: SparkApplication, SparkCluster. If false, these kinds get no CRDs and no permissions.
  apache: false
  # Serves spark.stackable.tech: SparkApplication, SparkApplicationTemplate, SparkHistoryServer, SparkConnectServer. If
  # false, these kinds get no CRDs and no permissions.
  stackable: false

crds:
  # Installs the CRDs. They are upgraded with the chart, and stay after an uninstall.
  install: true
  # CRDs to leave alone while another operator owns them. Listing sparkapplications.sparkoperator.k8s.io skips all three
  # of Kubeflow's CRDs.
  skip: []

# Gives a job that names no ServiceAccount its own. If false, the job runs under its namespace's default ServiceAccount.
generateJobAccounts: true

# Set this if the API server enforces the Pod Security level restricted in namespaces that have no label
# pod-security.kubernetes.io/enforce. Stoker then fills in the security context of jobs' pods there too.
restrictedByDefault: false

# The ServiceAccounts that a job may name, as NAME or NAMESPACE/NAME. * stands for anything, and {namespace} for the
# job's namespace. Stoker's own are always refused.
allowedJobAccounts: ["*"]

# The annotations that a job may put in spec.serviceAccountAnnotations, as KEY or KEY=VALUE. * stands for anything, and
# {namespace} for the job's namespace.
allowedAccountAnnotations: [eks.amazonaws.com/*, iam.gke.io/*, azure.workload.identity/*]

# Lets a job ask for a PodDisruptionBudget, which blocks a node's drain for as long as the driver runs.
driverDisruptionBudgets: true

flink:
  # Serves clusters whose REST API has TLS. The operator may then read any Secret in the watched namespaces by its name.
  restTLS: false
  # Defaults for every resource's flinkConfiguration, and the operator's own keys, each as KEY: VALUE. See
  # docs/reference/flink-options.md.
  defaultConfiguration: {}
  # The text of log4j-console.properties and logback-console.xml, by file name, for each cluster without a
  # spec.logConfiguration.
  logConfiguration: {}
  # Also creates the ServiceAccount flink, which the Apache operator's examples name, while flinkServiceAccount.name is
  # empty. Helm leaves a ServiceAccount of that name alone if it exists and belongs to someone else. Argo CD and `helm
  # template` cannot check for one, so set this to false there if it exists.
  createFlinkAccount: true

# Your own rules for the causes of failures, each with pattern, cause, summary and remedy. See
# docs/operations/failure-rules.md.
failureRules: []

cleanup:
  # How long the driver, logs and other objects of a succeeded job are kept, unless its spec.cleanup says: 10m, 1d,
  # 15d2h, 0 or never. Empty means the API's own default, which is never for Kubeflow's and a day for Flink's.
  afterSucceeded: ""
  # The same for a failed job.
  afterFailed: ""
  # The longest that any finished job's objects are kept, whatever its spec says.
  atLatest: ""

# Stops a driver's sidecars this many seconds after Spark has ended, unless the job says otherwise. By default a sidecar
# that the manifest declares may finish, and one that a webhook has added is stopped after two minutes.
sidecarGracePeriodSeconds: null

onOutOfMemory:
  # Gives the retry of a Spark job that ran out of memory more memory, up to this size for one pod, such as 16g. A job's
  # own spec.failurePolicy.onOutOfMemory wins. Empty turns the default off.
  maxMemory: ""

# docs/reference/kubeflow-flags.md says what each gate does.
featureGates:
  PartialRestart: false
  LoadSparkDefaults: false
  DefaultTimeToLive: false
  RestSubmitter: false

# timeToLiveSeconds for a SparkApplication that has none. It needs featureGates.DefaultTimeToLive.
defaultTimeToLiveSeconds: 0

# The text of a spark-defaults.conf for every SparkApplication, under the gate LoadSparkDefaults.
sparkDefaults: ""

batchScheduler:
  # Starts a job that names a batch scheduler as a gang: volcano, yunikorn, or a scheduler with the coscheduling plugin.
  enabled: false
  # The schedulers that have the coscheduling plugin.
  kubeSchedulerNames: [kube-scheduler, scheduler-plugins-scheduler]
  # The batch scheduler of a job that names no scheduler.
  default: ""

placeholders:
  # For a cluster that autoscales. Placeholder pods make the nodes and the image of a Spark job's executors ready while
  # its driver starts, and those of a schedule's run two minutes before the run is due.
  enabled: false
  # The PriorityClass of placeholder pods, which must have a lower priority than any real pod. If this is empty, the
  # chart creates one with the priority -5.
  priorityClassName: ""

uiIngress:
  # The annotations of an Ingress whose job gives none, for the UI and for driverIngressOptions.
  annotations: {}
  # The class of each Ingress, for the UI and for driverIngressOptions.
  className: ""
  # The certificates of an Ingress whose job names none, for the UI and for driverIngressOptions.
  tls: []
  # Gives each job's UI an Ingress, at a URL such as "{{$appName}}.spark.example.com" or
  # "spark.example.com/{{$appNamespace}}/{{$appName}}". This needs uiService.
  urlFormat: ""

kueue:
  # Lets Kueue admit each spark.apache.org job that has the label of a queue. Kueue manages Kubeflow's jobs by itself,
  # without this value.
  enabled: false

stackable:
  # The Stackable release whose image a resource gets if it names none.
  version: 26.3.0
  # Without Stackable's secret operator, a secretClass stands for the Secret of that name. This finds a Secret by the
  # class's label too, and lets the operator list the Secrets of the watched namespaces.
  findSecretsByLabel: false

schedules:
  # The unit of the timestamp in a run's name: nanos, micros, millis, seconds or minutes.
  timestampPrecision: nanos
  # The maximum number of runs that one schedule may have active; 0 for no limit.
  maxActiveRuns: 0

# Reads logs for the causes of failures, and keeps the end of a failed driver's log until cleanup.
logTails: true

# Checks the ServiceAccount that a job names, and reports missing permissions in the job's status.
preflight: true

# Keeps a finalizer on each driver pod until its outcome is stored, so that deleting the pod cannot lose the outcome.
driverFinalizer: true

# Gives each running job a Service for its UI.
uiService: true
