{{/* The features of internal/access that are on, as a map in JSON. */}}
{{- define "stoker.features" -}}
{{- $wide := eq (include "stoker.roleNamespaces" .) `[""]` }}
{{- merge (dict) .Values.apis (dict
  "spark" (not (empty (include "stoker.hasSpark" .)))
  "kueue" .Values.kueue.enabled
  "secrets-by-label" .Values.stackable.findSecretsByLabel
  "jobs" (not (empty (include "stoker.apis" .)))
  "flink-rest-tls" .Values.flink.restTLS
  "cluster-wide" $wide
  "namespace-selector" (not (empty (include "stoker.selectorText" .)))
  "log-tails" .Values.logTails
  "disruption-budgets" .Values.driverDisruptionBudgets
  "batch-scheduling" .Values.batchScheduler.enabled
  "partial-restart" (and .Values.featureGates.PartialRestart (not .Values.featureGates.RestSubmitter))
  "quota-enforcement" .Values.webhook.resourceQuotaEnforcement
  "preflight" .Values.preflight
  "leader-election" true
  "generated-accounts" .Values.generateJobAccounts
  "job-roles" (not $wide)
  "job-cluster-roles" $wide
  "own-certificate" (not .Values.webhook.certManager.enabled)) | toJson }}
{{- end }}

{{/* An identity's rules, as a list in JSON. Takes root, identity and places. */}}
{{- define "stoker.rules" -}}
{{- $root := .root }}
{{- $permissions := $root.Files.Get "files/permissions.yaml" | fromYaml }}
{{- $on := include "stoker.features" $root | fromJson }}
{{- $jobRoles := list }}
{{- range include "stoker.jobRoles" $root | fromJsonArray }}{{ $jobRoles = append $jobRoles (print (include "stoker.jobRolePrefix" $root) .suffix) }}{{ end }}
{{- $names := dict "$jobRoles" $jobRoles "$configuration" (list (include "stoker.wideName" $root))
  "$lease" (list (print $root.Release.Name "-lock")) "$secret" (list (print $root.Release.Name "-webhook")) }}
{{- $rules := list }}
{{- range $grant := $permissions.grants }}
{{- $applies := and (eq $grant.identity $.identity) (has $grant.place $.places) }}
{{- range $grant.when }}{{ $applies = and $applies (get $on .) }}{{ end }}
{{- range $rule := ternary $grant.rules list (not (empty $applies)) }}
{{- with get $names ($rule.resourceNames | default list | join "") }}{{ $_ := set $rule "resourceNames" . }}{{ end }}
{{- $rules = append $rules $rule }}
{{- end }}
{{- end }}
{{- toJson $rules }}
{{- end }}

{{/* A Role, or with no namespace a ClusterRole. Takes what stoker.metadata does, and rules. */}}
{{- define "stoker.role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not .namespace }}Cluster{{ end }}Role
{{ include "stoker.metadata" . }}
rules:
  {{- range .rules }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* A binding. Takes what stoker.metadata does, role, accounts and accountNamespace, and may take roleKind. */}}
{{- define "stoker.binding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not .namespace }}Cluster{{ end }}RoleBinding
{{ include "stoker.metadata" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ .roleKind | default (ternary "ClusterRole" "Role" (empty .namespace)) }}, name: {{ quote .role }}}
subjects:
  {{- range .accounts }}
  - {kind: ServiceAccount, namespace: {{ quote $.accountNamespace }}, name: {{ quote . }}}
  {{- end }}
{{- end }}

{{/* A role and its binding, as rbac.<key>Role and rbac.<key>RoleBinding have them. Takes key, and what those two templates do. */}}
{{- define "stoker.grant" }}
{{- $rbac := .root.Values.rbac }}
{{- $role := get $rbac (print .key "Role") }}
{{- $binding := get $rbac (print .key "RoleBinding") }}
{{- if and $rbac.create .rules }}
{{- if $role.create }}
{{- include "stoker.role" (merge (dict "name" ($role.name | default .name)) .) }}
{{- end }}
{{- if $binding.create }}
{{- include "stoker.binding" (merge (dict "name" ($binding.name | default .name) "role" ($role.name | default .name)) .) }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes what stoker.metadata does. */}}
{{- define "stoker.serviceAccount" }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "stoker.metadata" . }}
{{- end }}
