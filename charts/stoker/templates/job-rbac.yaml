{{- include "stoker.addValues" . }}
{{- /* All of this stays after an uninstall, so that running jobs can finish. */}}
{{- $keep := dict "helm.sh/resource-policy" "keep" }}
{{- $permissions := .Files.Get "files/permissions.yaml" | fromYaml }}
{{- $own := include "stoker.ownAccounts" . | fromJsonArray }}
{{- $taken := list }}

{{- range $engine, $shared := include "stoker.sharedAccounts" . | fromJson }}
{{- range $shared.names }}
{{- if has . $own }}
{{- fail (printf "%sServiceAccount: under %s, jobs would run with the operator's permissions, the webhook's or the submitter's; choose another name" $shared.key .) }}
{{- else if has . $taken }}
{{- fail (printf "jobServiceAccount and flinkServiceAccount both name %s; give each engine its own" .) }}
{{- end }}
{{- $taken = append $taken . }}
{{- end }}
{{- range $namespace := include "stoker.jobNamespaces" $ | fromJsonArray }}
{{- range ternary $shared.names list (eq (toString $shared.create) "true") }}
{{- include "stoker.serviceAccount" (dict "root" $ "name" . "namespace" $namespace "annotations" (merge (dict) ($shared.annotations | default dict) $keep)) }}
{{- end }}
{{- include "stoker.grant" (dict "root" $ "key" $shared.key "name" (print $.Release.Name "-" $engine) "namespace" $namespace "annotations" $keep
  "rules" (get $permissions.sharedJobRoles $engine) "accounts" $shared.names "accountNamespace" $namespace) }}
{{- end }}
{{- end }}

{{- range concat $taken $own }}
{{- if hasPrefix "stoker-job-" . }}
{{- fail (printf "the account %s would be taken for a generated one, and confined; give it a name that does not start with stoker-job-" .) }}
{{- end }}
{{- end }}

{{- if and .Values.generateJobAccounts .Values.rbac.create .Values.rbac.generatedRoles.create }}
{{- range $namespace := include "stoker.roleNamespaces" . | fromJsonArray }}
{{- range include "stoker.jobRoles" $ | fromJsonArray }}
{{- include "stoker.role" (dict "root" $ "name" (print (include "stoker.jobRolePrefix" $) .suffix) "namespace" $namespace "annotations" $keep "rules" .rules) }}
{{- end }}
{{- end }}
{{- end }}
