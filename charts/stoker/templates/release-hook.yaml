{{/*
A hook Job that removes this release's finalizers. Takes root, hook, serviceAccount and args, and optionally suffix
for its name.
*/}}
{{- define "stoker.releaseHook" }}
{{- $root := .root }}
---
apiVersion: batch/v1
kind: Job
{{ include "stoker.metadata" (dict "root" $root "name" (print $root.Release.Name "-" .hook (.suffix | default ""))
  "namespace" $root.Release.Namespace
  "annotations" (dict "helm.sh/hook" .hook "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded")) }}
spec:
  backoffLimit: 2
  template:
    {{- include "stoker.podMetadata" (dict "root" $root "component" "release") | nindent 4 }}
    spec:
      serviceAccountName: {{ quote .serviceAccount }}
      {{- include "stoker.podSpec" $root | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{ include "stoker.container" $root | indent 10 | trim }}
          resources: {{- toYaml $root.Values.resources | nindent 12 }}
          args: {{ concat (list "release" "--skip-forbidden"
            (print "--instance=" (include "stoker.qualifiedName" $root))) .args | toJson }}
{{- end }}

{{- $apis := include "stoker.enabledAPIs" . }}
{{- $namespaces := include "stoker.roleNamespaces" . | fromJsonArray | join "," }}

{{- /*
After an uninstall, nobody would remove the operator's finalizers from driver pods and jobs, so they could
never be deleted.
*/}}
{{- if $apis }}
{{- include "stoker.releaseHook" (dict "root" . "hook" "pre-delete"
  "serviceAccount" (include "stoker.operatorServiceAccount" .)
  "args" (list (print "--apis=" $apis) (print "--namespaces=" $namespaces))) }}
{{- end }}

{{- /*
The same holds for an upgrade that drops a namespace or an API. The hook runs before the upgrade, under the old roles.
The installed Deployment's arguments tell what the operator has served so far.
*/}}
{{- with and .Release.IsUpgrade (lookup "apps/v1" "Deployment" .Release.Namespace .Release.Name) }}
{{- $pod := .spec.template.spec }}
{{- $args := (first $pod.containers).args | join " " }}
{{- $previousNamespaces := "" }}
{{- if not (contains "--namespace-selector=" $args) }}
{{- $previousNamespaces = regexFind `--namespaces=\S+` $args | trimPrefix "--namespaces=" }}
{{- end }}
{{- $keptAPIs := list }}
{{- $droppedAPIs := list }}
{{- range regexFind `--apis=\S+` $args | trimPrefix "--apis=" | splitList "," | compact }}
{{- if get $.Values.apis . }}
{{- $keptAPIs = append $keptAPIs . }}
{{- else }}
{{- $droppedAPIs = append $droppedAPIs . }}
{{- end }}
{{- end }}
{{- $hook := dict "root" $ "hook" "pre-upgrade" "serviceAccount" $pod.serviceAccountName }}
{{- if and $keptAPIs $namespaces (ne $namespaces $previousNamespaces) }}
{{- include "stoker.releaseHook" (merge (dict "args" (list (print "--apis=" (join "," $keptAPIs))
  (print "--namespaces=" $previousNamespaces) (print "--except=" $namespaces))) $hook) }}
{{- end }}
{{- if $droppedAPIs }}
{{- include "stoker.releaseHook" (merge (dict "suffix" "-apis"
  "args" (list (print "--apis=" (join "," $droppedAPIs)) (print "--namespaces=" $previousNamespaces))) $hook) }}
{{- end }}
{{- end }}
