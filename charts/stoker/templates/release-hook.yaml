{{- /* With the operator gone, nobody would take its finalizer off the drivers, and they could never be deleted. */}}
{{- if include "stoker.apis" . }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-release
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "stoker.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "stoker.labels" . | nindent 8 }}
    spec:
      {{- include "stoker.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{ include "stoker.container" . | indent 10 | trim }}
          args:
            - release
            {{- with .Values.watchNamespaces }}
            - --namespaces={{ join "," . }}
            {{- end }}
{{- end }}
