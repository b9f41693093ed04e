{{- $account := include "stoker.jobAccount" . }}
{{- if eq $account (include "stoker.account" .) }}
{{- fail "jobServiceAccount.name: jobs would run with the operator's permissions; choose another name than serviceAccount.name" }}
{{- end }}
{{- if .Values.apis.kubeflow }}
{{- range include "stoker.jobNamespaces" . | splitList "," }}
{{- if $.Values.jobServiceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote $account }}
  namespace: {{ quote . }}
  labels: {{- include "stoker.labels" $ | nindent 4 }}
  {{- with $.Values.jobServiceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if $.Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $.Release.Name }}-spark
  namespace: {{ quote . }}
  labels: {{- include "stoker.labels" $ | nindent 4 }}
# A driver cleans up by label, which takes deletecollection; delete does not grant it.
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete, deletecollection] # patch: labelling executors that are kept
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create, deletecollection]
  - apiGroups: [""]
    resources: [services]
    verbs: [deletecollection]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, create, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $.Release.Name }}-spark
  namespace: {{ quote . }}
  labels: {{- include "stoker.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $.Release.Name }}-spark}
subjects:
  - kind: ServiceAccount
    name: {{ quote $account }}
    namespace: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}
