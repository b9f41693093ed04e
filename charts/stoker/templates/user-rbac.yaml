{{- /* Kubernetes adds these rules to its built-in roles. admin includes edit, and edit includes view. */}}
{{- if and .Values.clusterResources .Values.rbac.create .Values.rbac.userRoles.create
  (include "stoker.enabledAPIs" .) }}
{{- $kinds := include "stoker.enabledKinds" . | fromJsonArray }}
{{- $verbs := dict
  "view" (list "get" "list" "watch")
  "edit" (list "get" "list" "watch" "create" "update" "patch" "delete" "deletecollection") }}
{{- $scaleVerbs := dict "view" (list "get") "edit" (list "get" "update" "patch") }}
{{- range $role, $builtInRoles := dict "view" (list "view" "edit" "admin") "edit" (list "edit" "admin") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $.Values.rbac.userRoles.prefix | default (print (include "stoker.qualifiedName" $) ".") }}{{ $role }}
  labels:
    {{- include "stoker.labels" $ | nindent 4 }}
    {{- range $builtInRoles }}
    rbac.authorization.k8s.io/aggregate-to-{{ . }}: "true"
    {{- end }}
rules:
  {{- range $api := keys $.Values.apis | sortAlpha }}
  {{- range $kinds }}
  {{- if eq .api $api }}
  - {apiGroups: [{{ .group }}], resources: [{{ .plural }}], verbs: {{ get $verbs $role | toJson }}}
  - {apiGroups: [{{ .group }}], resources: [{{ .plural }}/status], verbs: [get]}
  {{- if .hasScale }}
  - {apiGroups: [{{ .group }}], resources: [{{ .plural }}/scale], verbs: {{ get $scaleVerbs $role | toJson }}}
  {{- end }}
  {{- end }}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}
