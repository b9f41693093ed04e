{{- define "stoker.selector" -}}
app.kubernetes.io/name: stoker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "stoker.labels" -}}
{{ include "stoker.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* An object's metadata. Takes root and name, and may take namespace and annotations. */}}
{{- define "stoker.metadata" -}}
metadata:
  name: {{ quote .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "stoker.labels" .root | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* The name of what lies outside the release's namespace, where two releases of one name could meet. */}}
{{- define "stoker.wideName" -}}
{{ .Release.Name }}.{{ .Release.Namespace }}
{{- end }}

{{- define "stoker.account" -}}
{{ .Values.serviceAccount.name | default .Release.Name }}
{{- end }}

{{- define "stoker.webhookAccount" -}}
{{ .Values.webhook.serviceAccount.name | default (printf "%s-webhook" .Release.Name) }}
{{- end }}

{{/* The shared job accounts of each engine that is on, as a map in JSON. Key says where rbac has their role. */}}
{{- define "stoker.sharedAccounts" -}}
{{- $all := dict }}
{{- if .Values.apis.kubeflow }}{{ $_ := set $all "spark" (merge (dict "key" "job") .Values.jobServiceAccount) }}{{ end }}
{{- if .Values.apis.flink }}{{ $_ := set $all "flink" (merge (dict "key" "flink") .Values.flinkServiceAccount) }}{{ end }}
{{- range $engine, $shared := $all }}
{{- $_ := set $shared "names" (prepend ($shared.extraNames | default list) ($shared.name | default (print $.Release.Name "-" $engine)) | uniq) }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/* The roles that generated accounts are bound to, as a list in JSON. */}}
{{- define "stoker.jobRoles" -}}
{{- $on := include "stoker.features" . | fromJson }}
{{- $roles := list }}
{{- range (.Files.Get "files/permissions.yaml" | fromYaml).jobRoles }}
{{- if get $on (.engine | default "jobs") }}{{ $roles = append $roles . }}{{ end }}
{{- end }}
{{- toJson $roles }}
{{- end }}

{{- define "stoker.jobRolePrefix" -}}
{{ .Values.rbac.generatedRoles.prefix | default (printf "%s-job-" .Release.Name) }}
{{- end }}

{{- define "stoker.apis" -}}
{{- $on := list }}
{{- range $api, $enabled := .Values.apis }}{{ if $enabled }}{{ $on = append $on $api }}{{ end }}{{ end }}
{{- join "," $on }}
{{- end }}

{{- define "stoker.hasWebhook" -}}
{{ if and .Values.webhook.enabled .Values.clusterResources (include "stoker.apis" .) }}true{{ end }}
{{- end }}

{{/* The flags that a verdict on a job depends on, which the operator and the webhook must share. */}}
{{- define "stoker.settingsArgs" -}}
- --apis={{ include "stoker.apis" . }}
- --generate-job-accounts={{ .Values.generateJobAccounts }}
- {{ print "--job-role-prefix=" (include "stoker.jobRolePrefix" .) | quote }}
- {{ print "--allowed-job-accounts=" (join "," .Values.allowedJobAccounts) | quote }}
- {{ print "--allowed-account-annotations=" (join "," .Values.allowedAccountAnnotations) | quote }}
- --enable-driver-pdb={{ .Values.driverDisruptionBudgets }}
- --flink-rest-tls={{ .Values.flink.restTLS }}
{{- range $key, $value := .Values.flink.defaultConfiguration }}
- {{ print "--flink-default=" $key "=" (ternary (toJson $value) $value (kindIs "float64" $value)) | replace "$(" "$$(" | quote }}
{{- end }}
- --cleanup-after-succeeded={{ .Values.cleanup.afterSucceeded }}
- --cleanup-after-failed={{ .Values.cleanup.afterFailed }}
- --cleanup-at-latest={{ .Values.cleanup.atLatest }}
- --reserved-accounts={{ .Release.Namespace }}/{{ include "stoker.account" . }},{{ .Release.Namespace }}/{{ include "stoker.webhookAccount" . }}
{{- end }}

{{/* The flags that the operator's permissions depend on. */}}
{{- define "stoker.installArgs" -}}
{{ include "stoker.settingsArgs" . }}
{{- with include "stoker.watched" . | fromJsonArray }}
- --namespaces={{ join "," . }}
{{- end }}
{{- with include "stoker.selectorText" . }}
- {{ print "--namespace-selector=" . | quote }}
{{- end }}
- --leader-election
- --leader-election-lock-name={{ .Release.Name }}-lock
- --log-tails={{ .Values.logTails }}
- --preflight={{ .Values.preflight }}
{{- end }}

{{/* The flags that the webhook's permissions depend on. */}}
{{- define "stoker.certificateArgs" -}}
- --enable-cert-manager={{ .Values.webhook.certManager.enabled }}
- --webhook-secret-name={{ .Release.Name }}-webhook
- --validating-webhook-name={{ include "stoker.wideName" . }}
{{- end }}

{{/* A pod's labels. Takes root and component. */}}
{{- define "stoker.podLabels" -}}
{{ merge (include "stoker.labels" .root | fromYaml) (dict "app.kubernetes.io/component" .component) .root.Values.podLabels | toYaml }}
{{- end }}

{{/* A workload's pod metadata. Takes root and component. */}}
{{- define "stoker.podMetadata" -}}
metadata:
  labels: {{- include "stoker.podLabels" . | nindent 4 }}
  {{- with .root.Values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* What all of the chart's pods have in common. */}}
{{- define "stoker.pod" -}}
enableServiceLinks: false
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with index $.Values $field }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- define "stoker.container" -}}
name: stoker
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{- define "stoker.probes" -}}
livenessProbe:
  httpGet: {path: /healthz, port: probes}
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: probes}
  periodSeconds: 3
  timeoutSeconds: 3
{{- end }}
