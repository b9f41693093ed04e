{{- if and .Values.placeholders.enabled (not .Values.placeholders.priorityClassName) }}
{{- if not .Values.clusterResources }}
{{- fail "placeholders.priorityClassName: without clusterResources the chart cannot create a PriorityClass; name an existing one" }}
{{- end }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
{{ include "stoker.metadata" (dict "root" . "name" (include "stoker.placeholderPriorityClass" .)) }}
description: Stoker's placeholder pods, which any other pod preempts.
# The cluster autoscaler adds no node for a pod whose priority is below -10.
value: -5
preemptionPolicy: Never
{{- end }}
