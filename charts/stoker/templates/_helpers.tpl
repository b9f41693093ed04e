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

{{- define "stoker.submitterAccount" -}}
{{ .Values.submitter.serviceAccount.name | default (printf "%s-submitter" .Release.Name) }}
{{- end }}

{{/* Stoker's own accounts, as a list in JSON. */}}
{{- define "stoker.ownAccounts" -}}
{{- $own := list (include "stoker.account" .) (include "stoker.webhookAccount" .) }}
{{- if .Values.submitter.enabled }}{{ $own = append $own (include "stoker.submitterAccount" .) }}{{ end }}
{{- toJson $own }}
{{- end }}

{{/* The shared job accounts of each engine that is on, as a map in JSON. Key says where rbac has their role. */}}
{{- define "stoker.sharedAccounts" -}}
{{- $all := dict }}
{{- if include "stoker.hasSpark" . }}{{ $_ := set $all "spark" (merge (dict "key" "job") .Values.jobServiceAccount) }}{{ end }}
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

{{- define "stoker.hasSpark" -}}
{{ if or .Values.apis.kubeflow .Values.apis.apache .Values.apis.stackable }}true{{ end }}
{{- end }}

{{- define "stoker.hasWebhook" -}}
{{ if and .Values.webhook.enabled .Values.clusterResources (include "stoker.apis" .) }}true{{ end }}
{{- end }}

{{/* A pod's labels. Takes root and component. */}}
{{- define "stoker.podLabels" -}}
{{ merge (include "stoker.labels" .root | fromYaml) (dict "app.kubernetes.io/component" .component) .root.Values.podLabels | toYaml }}
{{- end }}

{{/* A workload's pod metadata. Takes root and component. */}}
{{- define "stoker.podMetadata" -}}
metadata:
  labels: {{- include "stoker.podLabels" . | nindent 4 }}
  {{- /* The file is read at the start, so a change to it must replace the pods. */}}
  {{- $defaults := ternary dict (dict "stoker.dev/spark-defaults" (sha256sum .root.Values.sparkDefaults)) (empty .root.Values.sparkDefaults) }}
  {{- with merge $defaults .root.Values.podAnnotations }}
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

{{/* What the operator, the webhook and the submitter have besides. Takes root and component, and may take volumes. */}}
{{- define "stoker.serverPod" -}}
{{ include "stoker.pod" .root }}
{{- $selector := dict "labelSelector" (dict "matchLabels" (include "stoker.componentSelector" . | fromYaml)) }}
{{- with .root.Values.topologySpreadConstraints }}
topologySpreadConstraints:
  {{- range . }}
  - {{ ternary . (merge (dict) . $selector) (hasKey . "labelSelector") | toJson }}
  {{- end }}
{{- end }}
{{- with concat (.volumes | default list) .root.Values.extraVolumes }}
volumes: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The same for their container. Takes root, and may take mounts. */}}
{{- define "stoker.serverContainer" -}}
{{ include "stoker.container" .root }}
{{- range $field, $items := dict "env" .root.Values.extraEnv "envFrom" .root.Values.extraEnvFrom
  "volumeMounts" (concat (.mounts | default list) .root.Values.extraVolumeMounts) }}
{{- with $items }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{ include "stoker.probes" .root }}
{{- end }}

{{/* Takes root and component. */}}
{{- define "stoker.componentSelector" -}}
{{ include "stoker.selector" .root }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{/* The volumes and mounts of the files that the settings name, as a map in JSON. */}}
{{- define "stoker.settingsFiles" -}}
{{- $files := dict "volumes" list "mounts" list }}
{{- if .Values.sparkDefaults }}
{{- $_ := set $files "volumes" (list (dict "name" "spark-defaults" "configMap" (dict "name" (print .Release.Name "-spark-defaults")))) }}
{{- $_ := set $files "mounts" (list (dict "name" "spark-defaults" "mountPath" "/etc/stoker/spark" "readOnly" true)) }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{/* Each of the chart's servers that is on, with its name and its replicas, as a map in JSON. */}}
{{- define "stoker.servers" -}}
{{- $servers := dict "controller" (dict "name" .Release.Name "replicas" .Values.replicas) }}
{{- if include "stoker.hasWebhook" . }}{{ $_ := set $servers "webhook" (dict "name" (print .Release.Name "-webhook") "replicas" .Values.webhook.replicas) }}{{ end }}
{{- if .Values.submitter.enabled }}{{ $_ := set $servers "submitter" (dict "name" (print .Release.Name "-submitter") "replicas" .Values.submitter.replicas) }}{{ end }}
{{- toJson $servers }}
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
