{{- /* All of this stays after an uninstall, so that running jobs can finish. */}}
{{- $keep := dict "helm.sh/resource-policy" "keep" }}
{{- $permissions := .Files.Get "files/permissions.yaml" | fromYaml }}
{{- $accounts := prepend .Values.jobServiceAccount.extraNames (include "stoker.jobAccount" .) | uniq }}
{{- $own := list (include "stoker.account" .) (include "stoker.webhookAccount" .) }}
{{- range $accounts }}
{{- if has . $own }}
{{- fail (printf "jobServiceAccount: under %s, jobs would run with the operator's permissions or the webhook's; choose another name" .) }}
{{- end }}
{{- end }}
{{- range concat $accounts $own }}
{{- if hasPrefix "stoker-job-" . }}
{{- fail (printf "the account %s would be taken for a generated one, and confined; give it a name that does not start with stoker-job-" .) }}
{{- end }}
{{- end }}

{{- if .Values.apis.kubeflow }}
{{- range $namespace := include "stoker.jobNamespaces" . | fromJsonArray }}
{{- range ternary $accounts list $.Values.jobServiceAccount.create }}
{{- include "stoker.serviceAccount" (dict "root" $ "name" . "namespace" $namespace "annotations" (merge (dict) $.Values.jobServiceAccount.annotations $keep)) }}
{{- end }}
{{- include "stoker.grant" (dict "root" $ "key" "job" "name" (print $.Release.Name "-spark") "namespace" $namespace "annotations" $keep
  "rules" $permissions.sharedJobRole "accounts" $accounts "accountNamespace" $namespace) }}
{{- end }}

{{- if and .Values.generateJobAccounts .Values.rbac.create .Values.rbac.generatedRoles.create }}
{{- range $namespace := include "stoker.roleNamespaces" . | fromJsonArray }}
{{- range $permissions.jobRoles }}
{{- include "stoker.role" (dict "root" $ "name" (print (include "stoker.jobRolePrefix" $) .suffix) "namespace" $namespace "annotations" $keep "rules" .rules) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
