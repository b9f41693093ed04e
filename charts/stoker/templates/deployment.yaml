{{- $server := merge (dict "root" . "component" "controller") (include "stoker.settingsVolumes" . | fromJson) }}
{{- $usesSubmitter := .Values.featureGates.RestSubmitter }}
{{- with and $usesSubmitter .Values.restSubmitter.tlsSecret }}
{{- $_ := set $server "volumes" (append ($server.volumes | default list)
  (dict "name" "tls" "secret" (dict "secretName" .))) }}
{{- $_ := set $server "mounts" (append ($server.mounts | default list)
  (dict "name" "tls" "mountPath" "/etc/stoker/tls" "readOnly" true)) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
{{ include "stoker.metadata" (dict "root" . "name" .Release.Name "namespace" .Release.Namespace) }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "stoker.componentSelector" $server | nindent 6 }}
  template:
    {{- include "stoker.podMetadata" $server | nindent 4 }}
    spec:
      serviceAccountName: {{ include "stoker.operatorServiceAccount" . | quote }}
      {{- include "stoker.serverPodSpec" $server | nindent 6 }}
      containers:
        - {{ include "stoker.serverContainer" $server | indent 10 | trim }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          args:
            - controller
            - start
            - --instance={{ include "stoker.qualifiedName" . }}
            {{- include "stoker.installArgs" . | nindent 12 }}
            {{- include "stoker.serverArgs" . | nindent 12 }}
            {{- include "stoker.controllerSettingsArgs" . | nindent 12 }}
            {{- include "stoker.flag" (list "metrics-prefix" .Values.metrics.prefix) | nindent 12 }}
            {{- include "stoker.flag" (list "metrics-labels" (join "," .Values.metrics.labels)) | nindent 12 }}
            - --short-controller-names={{ .Values.metrics.shortControllerNames }}
            {{- if $usesSubmitter }}
            {{- include "stoker.remoteSubmitArgs" . | nindent 12 }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          {{- if $usesSubmitter }}
          # The operator serves no probe until the submitter has answered.
          startupProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 2
            failureThreshold: {{ add (div .Values.restSubmitter.startupTimeoutSeconds 2) 15 }}
          {{- end }}
        {{- range .Values.extraContainers }}
        - {{ toJson . }}
        {{- end }}
{{- with .Values.sparkDefaults }}
{{- if not $.Values.featureGates.LoadSparkDefaults }}
{{- fail "sparkDefaults would have no effect; set featureGates.LoadSparkDefaults too" }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
{{ include "stoker.metadata" (dict "root" $ "name" (print $.Release.Name "-spark-defaults")
  "namespace" $.Release.Namespace) }}
data:
  spark-defaults.conf: {{ quote . }}
{{- end }}
