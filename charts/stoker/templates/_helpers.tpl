{{- define "stoker.selector" -}}
app.kubernetes.io/name: stoker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "stoker.labels" -}}
{{ include "stoker.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The name of what lies outside the release's namespace, where two releases of one name could meet. */}}
{{- define "stoker.wideName" -}}
{{ .Release.Name }}:{{ .Release.Namespace }}
{{- end }}

{{- define "stoker.account" -}}
{{ .Values.serviceAccount.name | default .Release.Name }}
{{- end }}

{{- define "stoker.jobAccount" -}}
{{ .Values.jobServiceAccount.name | default (printf "%s-spark" .Release.Name) }}
{{- end }}

{{- define "stoker.jobNamespaces" -}}
{{ .Values.jobNamespaces | default .Values.watchNamespaces | default (list .Release.Namespace) | join "," }}
{{- end }}

{{- define "stoker.apis" -}}
{{- $on := list }}
{{- range $api, $enabled := .Values.apis }}{{ if $enabled }}{{ $on = append $on $api }}{{ end }}{{ end }}
{{- join "," $on }}
{{- end }}

{{- define "stoker.subject" -}}
- kind: ServiceAccount
  name: {{ include "stoker.account" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{/* What the operator's pod and the uninstall hook's have in common. */}}
{{- define "stoker.pod" -}}
serviceAccountName: {{ include "stoker.account" . | quote }}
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
resources: {{- toYaml .Values.resources | nindent 2 }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
{{- end }}
