{{- include "stoker.addValues" . }}
{{- /* A pod that runs `stoker rbac verify`. Takes root, name, namespace, account and identity, and may take engines and tolerate. */}}
{{- define "stoker.verify" }}
{{- $root := .root }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ print $root.Release.Name "-test-" .name | quote }}
  namespace: {{ quote .namespace }}
  labels: {{- include "stoker.podLabels" (dict "root" $root "component" "test") | nindent 4 }}
  annotations: {{- merge (dict "helm.sh/hook" "test" "helm.sh/hook-weight" "1") $root.Values.podAnnotations | toYaml | nindent 4 }}
spec:
  serviceAccountName: {{ quote .account }}
  automountServiceAccountToken: true
  {{- include "stoker.pod" $root | nindent 2 }}
  restartPolicy: Never
  containers:
    - {{ include "stoker.container" $root | indent 6 | trim }}
      resources: {{- toYaml $root.Values.webhook.resources | nindent 8 }}
      args:
        - rbac
        - verify
        - {{ print "--foreign-namespace=" $root.Values.tests.foreignNamespace | quote }}
        - {{ print "--tolerate=" (join "," (concat $root.Values.tests.tolerate (.tolerate | default list))) | quote }}
        - --identity={{ .identity }}
        {{- with .engines }}
        - --engines={{ join "," . }}
        {{- end }}
        {{- if eq .identity "submitter" }}
        - --namespaces={{ include "stoker.texts" $root.Values.submitter.namespaces | fromJsonArray | join "," }}
        {{- else }}
        {{- include "stoker.installArgs" $root | nindent 8 }}
        {{- include "stoker.webhookAccessArgs" $root | nindent 8 }}
        {{- end }}
{{- end }}

{{- include "stoker.verify" (dict "root" . "name" "operator" "identity" "operator" "namespace" .Release.Namespace "account" (include "stoker.account" .)) }}
{{- if include "stoker.hasWebhook" . }}
{{- include "stoker.verify" (dict "root" . "name" "webhook" "identity" "webhook" "namespace" .Release.Namespace "account" (include "stoker.webhookAccount" .)) }}
{{- end }}

{{- if .Values.submitter.enabled }}
{{- include "stoker.verify" (dict "root" . "name" "submitter" "identity" "submitter" "namespace" .Release.Namespace "account" (include "stoker.submitterAccount" .)) }}
{{- end }}
{{- $engines := include "stoker.sharedAccounts" . | fromJson }}
{{- range $engine, $shared := $engines }}
{{- if or $shared.create (and $.Values.rbac.create (get $.Values.rbac (print $shared.key "RoleBinding")).create) }}
{{- range $namespace := include "stoker.jobNamespaces" $ | fromJsonArray }}
{{- range $shared.names }}
{{- include "stoker.verify" (dict "root" $ "name" (print . "." $namespace) "identity" "job" "engines" (list $engine) "namespace" $namespace "account" .) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- /* An account with all the roles of generated ones, which together grant what the shared accounts have. */}}
{{- if and .Values.generateJobAccounts $engines }}
{{- $roleNamespace := include "stoker.roleNamespaces" . | fromJsonArray | first }}
{{- $account := print "stoker-job-test-" .Release.Name }}
{{- $hook := dict "root" . "namespace" ($roleNamespace | default .Release.Namespace)
  "annotations" (dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded") }}
{{- include "stoker.serviceAccount" (merge (dict "name" $account) $hook) }}
{{- range include "stoker.jobRoles" . | fromJsonArray }}
{{- include "stoker.binding" (merge (dict "name" (print $account ":" .suffix) "role" (print (include "stoker.jobRolePrefix" $) .suffix)
  "roleKind" (ternary "ClusterRole" "Role" (empty $roleNamespace)) "accounts" (list $account) "accountNamespace" $hook.namespace) $hook) }}
{{- end }}
{{- include "stoker.verify" (dict "root" . "name" "generated" "identity" "job" "namespace" $hook.namespace "account" $account
  "engines" (keys $engines | sortAlpha) "tolerate" (list "declarations.stoker.dev")) }}
{{- end }}
