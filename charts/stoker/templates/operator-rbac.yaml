{{- $namespaces := include "stoker.roleNamespaces" . | fromJsonArray }}
{{- if and (not .Values.clusterResources) (has "" $namespaces) }}
{{- fail "clusterResources: false leaves the operator no ClusterRole; list its namespaces in watchNamespaces, with no watchNamespaceSelector" }}
{{- end }}
{{- $serviceAccount := include "stoker.operatorServiceAccount" . }}
{{- if .Values.serviceAccount.create }}
{{- include "stoker.serviceAccount" (dict "root" . "name" $serviceAccount "namespace" .Release.Namespace
  "annotations" .Values.serviceAccount.annotations) }}
{{- end }}

{{- $binding := dict "root" . "serviceAccounts" (list $serviceAccount) "subjectNamespace" .Release.Namespace }}
{{- $rules := include "stoker.rules" (dict "root" . "identity" "operator" "scopes" (list "own")) | fromJsonArray }}
{{- include "stoker.roleAndBinding" (merge (dict "key" "election" "name" (print .Release.Name "-election")
  "namespace" .Release.Namespace "rules" $rules) $binding) }}

{{- $binding = merge (dict "key" "operator" "name" (include "stoker.qualifiedName" .)) $binding }}
{{- $isClusterWide := has "" $namespaces }}
{{- $scopes := ternary (list "jobs" "cluster") (list "jobs") $isClusterWide }}
{{- $rules = include "stoker.rules" (dict "root" . "identity" "operator" "scopes" $scopes) | fromJsonArray }}
{{- range $namespaces }}
{{- include "stoker.roleAndBinding" (merge (dict "namespace" . "rules" $rules) $binding) }}
{{- end }}

{{- /* With Roles in listed namespaces, the operator needs a ClusterRole only for cluster-scoped objects: Kueue's. */}}
{{- $rules = include "stoker.rules" (dict "root" . "identity" "operator" "scopes" (list "cluster")) | fromJsonArray }}
{{- if and (not $isClusterWide) $rules }}
{{- if not .Values.clusterResources }}
{{- fail "kueue.enabled needs a ClusterRole, to read Kueue's ResourceFlavors; set clusterResources, or leave it off" }}
{{- end }}
{{- include "stoker.roleAndBinding" (merge (dict "namespace" "" "rules" $rules) $binding) }}
{{- end }}
