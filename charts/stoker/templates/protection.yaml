{{- include "stoker.addValues" . }}
{{- range $component, $server := include "stoker.servers" . | fromJson }}
{{- $metadata := include "stoker.metadata" (dict "root" $ "name" $server.name "namespace" $.Release.Namespace) }}
{{- $selector := include "stoker.componentSelector" (dict "root" $ "component" $component) | fromYaml }}
{{- /* For a single replica, a budget would either guard nothing or block every drain. */}}
{{- if and $.Values.podDisruptionBudget.enabled (gt (int $server.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ $metadata }}
spec:
  maxUnavailable: {{ toJson $.Values.podDisruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ toJson $selector }}
{{- end }}
{{- with $.Values.networkPolicy }}
{{- if .enabled }}
{{- $operator := list (dict "podSelector" (dict "matchLabels" (include "stoker.componentSelector" (dict "root" $ "component" "controller") | fromYaml))) }}
{{- $in := get (dict "controller" (list "metrics" .metricsFrom) "webhook" (list "webhook" .webhookFrom) "submitter" (list "submit" (concat $operator .submitterFrom))) $component }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ $metadata }}
spec:
  podSelector:
    matchLabels: {{ toJson $selector }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: {{ first $in }}}]
      {{- with last $in }}
      from: {{ toJson . }}
      {{- end }}
  {{- with .egress }}
  egress: {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
