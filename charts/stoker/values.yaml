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

crds:
  # The CRDs are upgraded with the chart, and stay after an uninstall.
  install: true
  # CRDs to leave alone, such as sparkapplications.sparkoperator.k8s.io while another operator owns it.
  skip: []

# The namespaces whose jobs are run. Empty means all.
watchNamespaces: []
# The namespaces that get the shared job account: by default the watched ones, or else the release's.
jobNamespaces: []

# The account that jobs name in driver.serviceAccount. It may do what a Spark driver needs.
jobServiceAccount:
  create: true
  # By default <release>-spark.
  name: ""
  annotations: {}

# The operator's own account.
serviceAccount:
  create: true
  # By default the release's name.
  name: ""
  annotations: {}

rbac:
  create: true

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
