{{- include "stoker.addValues" . }}
{{- /* A Job that takes this install's finalizers off. Takes root, hook, account and args, and may take a suffix for its name. */}}
{{- define "stoker.releaseHook" }}
{{- $root := .root }}
---
apiVersion: batch/v1
kind: Job
{{ include "stoker.metadata" (dict "root" $root "name" (print $root.Release.Name "-" .hook (.suffix | default "")) "namespace" $root.Release.Namespace
  "annotations" (dict "helm.sh/hook" .hook "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded")) }}
spec:
  backoffLimit: 2
  template:
    {{- include "stoker.podMetadata" (dict "root" $root "component" "release") | nindent 4 }}
    spec:
      serviceAccountName: {{ quote .account }}
      {{- include "stoker.pod" $root | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{ include "stoker.container" $root | indent 10 | trim }}
          resources: {{- toYaml $root.Values.resources | nindent 12 }}
          args: {{ concat (list "release" "--skip-forbidden" (print "--instance=" (include "stoker.wideName" $root))) .args | toJson }}
{{- end }}

{{- $holds := include "stoker.apis" . }}
{{- $namespaces := include "stoker.roleNamespaces" . | fromJsonArray | join "," }}

{{- /* With the operator gone, nobody would take its finalizers off the drivers and the Flink resources, and they could never be deleted. */}}
{{- if $holds }}
{{- include "stoker.releaseHook" (dict "root" . "hook" "pre-delete" "account" (include "stoker.account" .)
  "args" (list (print "--apis=" $holds) (print "--namespaces=" $namespaces))) }}
{{- end }}

{{- /* The same goes for an upgrade that takes the permission away. The hook runs while the old roles still stand. */}}
{{- with and .Release.IsUpgrade (lookup "apps/v1" "Deployment" .Release.Namespace .Release.Name) }}
{{- $pod := .spec.template.spec }}
{{- $args := (first $pod.containers).args | join " " }}
{{- $before := ternary "" (regexFind `--namespaces=\S+` $args | trimPrefix "--namespaces=") (contains "--namespace-selector=" $args) }}
{{- $kept := list }}
{{- $dropped := list }}
{{- range regexFind `--apis=\S+` $args | trimPrefix "--apis=" | splitList "," | compact }}
{{- if get $.Values.apis . }}{{ $kept = append $kept . }}{{ else }}{{ $dropped = append $dropped . }}{{ end }}
{{- end }}
{{- $hook := dict "root" $ "hook" "pre-upgrade" "account" $pod.serviceAccountName }}
{{- if and $kept $namespaces (ne $namespaces $before) }}
{{- include "stoker.releaseHook" (merge (dict "args" (list (print "--apis=" (join "," $kept)) (print "--namespaces=" $before) (print "--except=" $namespaces))) $hook) }}
{{- end }}
{{- if $dropped }}
{{- include "stoker.releaseHook" (merge (dict "suffix" "-apis" "args" (list (print "--apis=" (join "," $dropped)) (print "--namespaces=" $before))) $hook) }}
{{- end }}
{{- end }}
