{{- /* The CRDs are templates. Helm would install those in a chart's crds/ folder once, and never upgrade them. */}}
{{- if and .Values.crds.install .Values.clusterResources }}
{{- $kindsByCRD := dict }}
{{- range include "stoker.enabledKinds" . | fromJsonArray }}{{ $_ := set $kindsByCRD .crd . }}{{ end }}
{{- /* Whoever owns the CRD of Kubeflow's SparkApplication owns Kubeflow's other CRDs too. */}}
{{- $skipsKubeflow := has "sparkapplications.sparkoperator.k8s.io" .Values.crds.skip }}
{{- range $name, $kind := $kindsByCRD }}
{{- $isSkipped := or (has $name $.Values.crds.skip) (and $skipsKubeflow (eq $kind.api "kubeflow")) }}
{{- /* Stackable 26.3 has cluster-scoped templates. The scope of a CRD cannot change, and Stoker reads either. */}}
{{- if and (eq $name "sparkapptemplates.spark.stackable.tech") (not $isSkipped) }}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $name }}
{{- $isSkipped = eq .spec.scope "Cluster" }}
{{- end }}
{{- end }}
{{- if not $isSkipped }}
---
{{ $.Files.Get (print "files/crds/" $name ".yaml") }}
{{- end }}
{{- end }}
{{- end }}
