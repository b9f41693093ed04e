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

{{- /* While the namespaces are a list, no feature that takes anything in the cluster is on. */}}
{{- $rules = include "stoker.rules" (dict "root" . "identity" "operator" "places" (list "jobs" "cluster")) | fromJsonArray }}
{{- range $namespaces }}
{{- include "stoker.grant" (merge (dict "key" "operator" "name" (include "stoker.wideName" $) "namespace" . "rules" $rules) $holder) }}
{{- end }}
