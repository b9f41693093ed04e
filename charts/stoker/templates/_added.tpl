{{/*
`helm upgrade --reuse-values` takes the defaults from the chart that is installed. This gives the values that an earlier
chart lacked their defaults, and each template calls it first. Any other value that is missing was set to null on purpose.
*/}}
{{- define "stoker.addValues" -}}
{{- $defaults := .Files.Get "files/defaults.yaml" | fromYaml }}
{{- range list
  "rbac.quotaRole" "rbac.quotaRoleBinding" "rbac.submitterRole" "rbac.submitterRoleBinding" "webhook.resourceQuotaEnforcement" "uiIngress"
  "batchScheduler" "schedules" "featureGates" "sparkDefaults" "defaultTimeToLiveSeconds" "restSubmitter" "submitter" "metrics" "logEncoder"
  "extraContainers" "extraEnv" "extraEnvFrom" "extraVolumes" "extraVolumeMounts" "topologySpreadConstraints" "podDisruptionBudget" "networkPolicy"
  "apis.apache" "apis.stackable" "kueue" "stackable" }}
{{- $path := splitList "." . }}
{{- $values := $.Values }}
{{- $from := $defaults }}
{{- range initial $path }}{{ $values = get $values . }}{{ $from = get $from . }}{{ end }}
{{- if not (hasKey $values (last $path)) }}{{ $_ := set $values (last $path) (get $from (last $path)) }}{{ end }}
{{- end }}
{{- end }}
