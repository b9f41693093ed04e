{{- include "stoker.addValues" . }}
{{- $namespaces := include "stoker.roleNamespaces" . | fromJsonArray }}
{{- if and (not .Values.clusterResources) (has "" $namespaces) }}
{{- fail "clusterResources: false leaves the operator no ClusterRole; list its namespaces in watchNamespaces, with no watchNamespaceSelector" }}
{{- end }}
{{- $account := include "stoker.account" . }}
{{- if .Values.serviceAccount.create }}
{{- include "stoker.serviceAccount" (dict "root" . "name" $account "namespace" .Release.Namespace "annotations" .Values.serviceAccount.annotations) }}
{{- end }}

{{- $holder := dict "root" . "accounts" (list $account) "accountNamespace" .Release.Namespace }}
{{- $rules := include "stoker.rules" (dict "root" . "identity" "operator" "places" (list "home")) | fromJsonArray }}
{{- include "stoker.grant" (merge (dict "key" "election" "name" (print .Release.Name "-election") "namespace" .Release.Namespace "rules" $rules) $holder) }}

{{- $holder = merge (dict "key" "operator" "name" (include "stoker.wideName" .)) $holder }}
{{- $isWide := has "" $namespaces }}
{{- $rules = include "stoker.rules" (dict "root" . "identity" "operator" "places" (ternary (list "jobs" "cluster") (list "jobs") $isWide)) | fromJsonArray }}
{{- range $namespaces }}
{{- include "stoker.grant" (merge (dict "namespace" . "rules" $rules) $holder) }}
{{- end }}

{{- /* While the namespaces are a list, only Kueue takes anything in the cluster. */}}
{{- if and (not $isWide) .Values.kueue.enabled .Values.apis.apache }}
{{- if not .Values.clusterResources }}{{ fail "kueue.enabled takes a ClusterRole, to read Kueue's flavors; set clusterResources, or leave it off" }}{{ end }}
{{- $rules = include "stoker.rules" (dict "root" . "identity" "operator" "places" (list "cluster")) | fromJsonArray }}
{{- include "stoker.grant" (merge (dict "namespace" "" "rules" $rules) $holder) }}
{{- end }}
