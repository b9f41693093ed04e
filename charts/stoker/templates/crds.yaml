{{- /* Templates and not the chart's crds/ folder, which Helm would install once and never upgrade. */}}
{{- if and .Values.crds.install .Values.clusterResources }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $crd := $.Files.Get $path }}
{{- $metadata := (fromYaml $crd).metadata }}
{{- if and (index $.Values.apis (index $metadata.annotations "stoker.dev/api")) (not (has $metadata.name $.Values.crds.skip)) }}
---
{{ $crd }}
{{- end }}
{{- end }}
{{- end }}
