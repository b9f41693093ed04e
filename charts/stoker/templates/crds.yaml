{{- include "stoker.addValues" . }}
{{- /* Templates and not the chart's crds/ folder, which Helm would install once and never upgrade. */}}
{{- if and .Values.crds.install .Values.clusterResources }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $crd := $.Files.Get $path }}
{{- /* Only the head of a CRD is parsed. Its schema is most of it. */}}
{{- $metadata := ($crd | splitList "\nspec:" | first | fromYaml).metadata }}
{{- $api := index $metadata.annotations "stoker.dev/api" }}
{{- $jobs := "sparkapplications.sparkoperator.k8s.io" }}
{{- /* Whoever owns the CRD of Kubeflow's jobs owns its other two as well. */}}
{{- $skips := or (has $metadata.name $.Values.crds.skip) (and (eq $api "kubeflow") (has $jobs $.Values.crds.skip)) }}
{{- /* One of those two that another operator has left behind must not make an upgrade fail. */}}
{{- if and $.Release.IsUpgrade (eq $api "kubeflow") (ne $metadata.name $jobs) (not $skips) }}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $metadata.name }}
{{- $skips = not (hasKey (.metadata.annotations | default dict) "stoker.dev/api") }}
{{- end }}
{{- end }}
{{- /* Stackable 26.3 has templates in no namespace. A scope cannot change, and Stoker reads either. */}}
{{- if and (index $.Values.apis $api) (eq $metadata.name "sparkapptemplates.spark.stackable.tech") (not $skips) }}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $metadata.name }}
{{- $skips = eq .spec.scope "Cluster" }}
{{- end }}
{{- end }}
{{- if and (index $.Values.apis $api) (not $skips) }}
---
{{ $crd }}
{{- end }}
{{- end }}
{{- end }}
