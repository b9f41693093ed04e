{{/* The labels that select all pods of the release. */}}
{{- define "stoker.selectorLabels" -}}
app.kubernetes.io/name: stoker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The labels of every object of the release. */}}
{{- define "stoker.labels" -}}
{{ include "stoker.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* An object's metadata. Takes root and name, and optionally namespace and annotations. */}}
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

{{/* The name for objects outside the release's namespace, where two releases of the same name would collide. */}}
{{- define "stoker.qualifiedName" -}}
{{ .Release.Name }}.{{ .Release.Namespace }}
{{- end }}

{{/* The name of the PriorityClass of placeholder pods. */}}
{{- define "stoker.placeholderPriorityClass" -}}
{{ .Values.placeholders.priorityClassName | default (print (include "stoker.qualifiedName" .) ".placeholder") }}
{{- end }}

{{/* The names of the ServiceAccounts of the operator, the webhook, the submitter and the Stoker server. */}}
{{- define "stoker.operatorServiceAccount" -}}
{{ .Values.serviceAccount.name | default .Release.Name }}
{{- end }}

{{- define "stoker.webhookServiceAccount" -}}
{{ .Values.webhook.serviceAccount.name | default (printf "%s-webhook" .Release.Name) }}
{{- end }}

{{- define "stoker.submitterServiceAccount" -}}
{{ .Values.submitter.serviceAccount.name | default (printf "%s-submitter" .Release.Name) }}
{{- end }}

{{/* Prints something if the release has the Stoker server. */}}
{{- define "stoker.hasServer" -}}
{{ if or .Values.history.enabled .Values.console.enabled }}true{{ end }}
{{- end }}

{{- define "stoker.serverServiceAccount" -}}
{{ .Values.server.serviceAccount.name | default (printf "%s-server" .Release.Name) }}
{{- end }}

{{/* How long Spark's event logs are kept: as long as any run is. Takes the value history.retention. */}}
{{- define "stoker.eventLogMaxAge" -}}
{{- $hours := 1 }}
{{- range list .succeeded .failed }}
{{- $hours = max $hours (mul (regexFind `\d+` . | atoi) (ternary 24 1 (hasSuffix "d" .))) }}
{{- end }}
{{- $hours }}h
{{- end }}

{{/* The names of Stoker's own ServiceAccounts, as a JSON list. */}}
{{- define "stoker.ownServiceAccounts" -}}
{{- $own := list (include "stoker.operatorServiceAccount" .) (include "stoker.webhookServiceAccount" .) }}
{{- if .Values.submitter.enabled }}{{ $own = append $own (include "stoker.submitterServiceAccount" .) }}{{ end }}
{{- if include "stoker.hasServer" . }}{{ $own = append $own (include "stoker.serverServiceAccount" .) }}{{ end }}
{{- toJson $own }}
{{- end }}

{{/*
The ServiceAccounts that jobs can name, as a JSON map by engine. Each entry has the fields of its value, the list
names, and key, which is the prefix of its role under the value rbac.
*/}}
{{- define "stoker.sharedServiceAccounts" -}}
{{- $engines := include "stoker.enabledEngines" . | fromJson }}
{{- $all := dict }}
{{- if $engines.spark }}{{ $_ := set $all "spark" (merge (dict "key" "job") .Values.jobServiceAccount) }}{{ end }}
{{- if $engines.flink }}{{ $_ := set $all "flink" (merge (dict "key" "flink") .Values.flinkServiceAccount) }}{{ end }}
{{- range $engine, $shared := $all }}
{{- $name := $shared.name | default (print $.Release.Name "-" $engine) }}
{{- $_ := set $shared "names" (prepend ($shared.extraNames | default list) $name | uniq) }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/*
"true" if the release provides the ServiceAccount flink in a namespace, beside <release>-flink. Takes root and
namespace. A ServiceAccount that belongs to someone else is left alone: Helm would refuse to install over it, and it
must not gain permissions.
*/}}
{{- define "stoker.providesFlinkServiceAccount" -}}
{{- $root := .root }}
{{- $shared := $root.Values.flinkServiceAccount }}
{{- $named := include "stoker.ownServiceAccounts" $root | fromJsonArray }}
{{- range include "stoker.sharedServiceAccounts" $root | fromJson }}{{ $named = concat $named .names }}{{ end }}
{{- $isWanted := and $root.Values.flink.createFlinkAccount (eq (toString $shared.create) "true") (not $shared.name) }}
{{- if and $isWanted (not (has "flink" $named)) }}
{{- $existing := lookup "v1" "ServiceAccount" .namespace "flink" | default dict }}
{{- $release := dig "metadata" "annotations" "meta.helm.sh/release-name" "" $existing }}
{{- $releaseNamespace := dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $existing }}
{{- $manager := dig "metadata" "labels" "app.kubernetes.io/managed-by" "" $existing }}
{{- $isOurs := and (eq $manager "Helm") (eq $release $root.Release.Name)
  (eq $releaseNamespace $root.Release.Namespace) }}
{{- if or (not $existing) $isOurs }}true{{ end }}
{{- end }}
{{- end }}

{{/* The roles to which generated ServiceAccounts are bound, as a JSON list. */}}
{{- define "stoker.jobRoles" -}}
{{- $features := include "stoker.features" . | fromJson }}
{{- $roles := list }}
{{- range (.Files.Get "files/permissions.yaml" | fromYaml).jobRoles }}
{{- if get $features (.engine | default "jobs") }}{{ $roles = append $roles . }}{{ end }}
{{- end }}
{{- toJson $roles }}
{{- end }}

{{/* The prefix of the names of the job roles. */}}
{{- define "stoker.jobRolePrefix" -}}
{{ .Values.rbac.generatedRoles.prefix | default (printf "%s-job-" .Release.Name) }}
{{- end }}

{{/* The names of the enabled APIs, with commas between them. */}}
{{- define "stoker.enabledAPIs" -}}
{{- $enabled := list }}
{{- range $api, $isEnabled := .Values.apis }}{{ if $isEnabled }}{{ $enabled = append $enabled $api }}{{ end }}{{ end }}
{{- join "," $enabled }}
{{- end }}

{{/* The entries of files/kinds.yaml whose API is enabled, as a JSON list. */}}
{{- define "stoker.enabledKinds" -}}
{{- $enabled := list }}
{{- range (.Files.Get "files/kinds.yaml" | fromYaml).kinds }}
{{- if get $.Values.apis .api }}{{ $enabled = append $enabled . }}{{ end }}
{{- end }}
{{- toJson $enabled }}
{{- end }}

{{/* The engines of the enabled APIs, as a JSON map from spark or flink to true. */}}
{{- define "stoker.enabledEngines" -}}
{{- $engines := dict }}
{{- range include "stoker.enabledKinds" . | fromJsonArray }}{{ $_ := set $engines .engine true }}{{ end }}
{{- toJson $engines }}
{{- end }}

{{/* "true" if the release has the webhook. */}}
{{- define "stoker.hasWebhook" -}}
{{ if and .Values.webhook.enabled .Values.clusterResources (include "stoker.enabledAPIs" .) }}true{{ end }}
{{- end }}

{{/* The labels of a pod. Takes root and component. */}}
{{- define "stoker.podLabels" -}}
{{ merge (include "stoker.labels" .root | fromYaml)
  (dict "app.kubernetes.io/component" .component) .root.Values.podLabels | toYaml }}
{{- end }}

{{/* The metadata of a pod template. Takes root and component. */}}
{{- define "stoker.podMetadata" -}}
metadata:
  labels: {{- include "stoker.podLabels" . | nindent 4 }}
  {{- $checksums := dict }}
  {{- /* spark-defaults.conf is read only at the start, so a change to it must replace the pods. */}}
  {{- with .root.Values.sparkDefaults }}{{ $_ := set $checksums "stoker.dev/spark-defaults" (sha256sum .) }}{{ end }}
  {{- with merge $checksums .root.Values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* The fields of the pod spec that all of the chart's pods share. */}}
{{- define "stoker.podSpec" -}}
enableServiceLinks: false
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with index $.Values $field }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/*
The pod spec of a server: the operator, the webhook, the submitter or the Stoker server. Takes root and component, and
optionally volumes and securityDefaults.
*/}}
{{- define "stoker.serverPodSpec" -}}
{{- $security := merge (dict) .root.Values.podSecurityContext (.securityDefaults | default dict) }}
{{- include "stoker.podSpec" (dict "Values" (set (omit .root.Values "podSecurityContext") "podSecurityContext" $security)) }}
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

{{/*
The fields of a server's container, except its resources, args and ports. Takes root, and optionally mounts, env and
envFrom.
*/}}
{{- define "stoker.serverContainer" -}}
{{ include "stoker.container" .root }}
{{- range $field, $items := dict "env" (concat (.env | default list) .root.Values.extraEnv)
  "envFrom" (concat (.envFrom | default list) .root.Values.extraEnvFrom)
  "volumeMounts" (concat (.mounts | default list) .root.Values.extraVolumeMounts) }}
{{- with $items }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{ include "stoker.probes" .root }}
{{- end }}

{{/* The labels that select the pods of one component. Takes root and component. */}}
{{- define "stoker.componentSelector" -}}
{{ include "stoker.selectorLabels" .root }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{/* The volumes and the mounts for the files that settings name, as a JSON map. */}}
{{- define "stoker.settingsVolumes" -}}
{{- $files := dict "volumes" list "mounts" list }}
{{- if .Values.sparkDefaults }}
{{- $configMap := dict "name" (print .Release.Name "-spark-defaults") }}
{{- $_ := set $files "volumes" (list (dict "name" "spark-defaults" "configMap" $configMap)) }}
{{- $_ := set $files "mounts" (list (dict "name" "spark-defaults" "mountPath" "/etc/stoker/spark" "readOnly" true)) }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{/* The name and the replicas of each enabled server, as a JSON map by component. */}}
{{- define "stoker.servers" -}}
{{- $servers := dict "controller" (dict "name" .Release.Name "replicas" .Values.replicas) }}
{{- if include "stoker.hasWebhook" . }}
{{- $_ := set $servers "webhook" (dict "name" (print .Release.Name "-webhook") "replicas" .Values.webhook.replicas) }}
{{- end }}
{{- with .Values.submitter }}
{{- if .enabled }}
{{- $_ := set $servers "submitter" (dict "name" (print $.Release.Name "-submitter") "replicas" .replicas) }}
{{- end }}
{{- end }}
{{- if include "stoker.hasServer" . }}
{{- $_ := set $servers "server" (dict "name" (print .Release.Name "-server") "replicas" 1) }}
{{- end }}
{{- toJson $servers }}
{{- end }}

{{/* The fields that all of the chart's containers share. */}}
{{- define "stoker.container" -}}
name: stoker
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* The liveness and readiness probes of a server. */}}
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
