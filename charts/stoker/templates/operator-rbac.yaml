{{- define "stoker.operatorRules" -}}
- apiGroups: [sparkoperator.k8s.io]
  resources: [sparkapplications]
  verbs: [get, list, watch, delete] # delete: timeToLiveSeconds
- apiGroups: [sparkoperator.k8s.io]
  resources: [sparkapplications/status, sparkapplications/finalizers] # finalizers: blockOwnerDeletion on what a job owns
  verbs: [update]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, patch, delete] # patch: removing the finalizer
- apiGroups: [""]
  resources: [configmaps, services, persistentvolumeclaims]
  verbs: [get, list, watch, create, delete]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
{{- end }}

{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "stoker.account" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "stoker.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if .Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .Release.Name }}-election
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "stoker.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ .Release.Name }}-lock]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Release.Name }}-election
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "stoker.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name }}-election}
subjects: {{- include "stoker.subject" . | nindent 2 }}
{{- if .Values.apis.kubeflow }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "stoker.wideName" . | quote }}
  labels: {{- include "stoker.labels" . | nindent 4 }}
rules:
  # A kind is served only while its CRD is Stoker's.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [sparkapplications.sparkoperator.k8s.io]
    verbs: [get]
  {{- if not .Values.watchNamespaces }}
  {{- include "stoker.operatorRules" . | nindent 2 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "stoker.wideName" . | quote }}
  labels: {{- include "stoker.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "stoker.wideName" . | quote }}}
subjects: {{- include "stoker.subject" . | nindent 2 }}
{{- range .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "stoker.wideName" $ | quote }}
  namespace: {{ quote . }}
  labels: {{- include "stoker.labels" $ | nindent 4 }}
rules: {{- include "stoker.operatorRules" $ | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "stoker.wideName" $ | quote }}
  namespace: {{ quote . }}
  labels: {{- include "stoker.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "stoker.wideName" $ | quote }}}
subjects: {{- include "stoker.subject" $ | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
