apiVersion: apps/v1
kind: Deployment
{{ include "stoker.metadata" (dict "root" . "name" .Release.Name "namespace" .Release.Namespace) }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "stoker.selector" . | nindent 6 }}
      app.kubernetes.io/component: controller
  template:
    {{- include "stoker.podMetadata" (dict "root" . "component" "controller") | nindent 4 }}
    spec:
      serviceAccountName: {{ include "stoker.account" . | quote }}
      {{- include "stoker.pod" . | nindent 6 }}
      containers:
        - {{ include "stoker.container" . | indent 10 | trim }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          args:
            - controller
            - start
            - --instance={{ include "stoker.wideName" . }}
            {{- include "stoker.installArgs" . | nindent 12 }}
            - --driver-finalizer={{ .Values.driverFinalizer }}
            - --enable-ui-service={{ .Values.uiService }}
            - --zap-log-level={{ .Values.logLevel }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          {{- include "stoker.probes" . | nindent 10 }}
