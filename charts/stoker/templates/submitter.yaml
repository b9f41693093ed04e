{{- with .Values.submitter }}
{{- if .enabled }}
{{- $namespaces := include "stoker.toStrings" .namespaces | fromJsonArray }}
{{- if not $namespaces }}
{{- fail "submitter.namespaces: the submitter creates pods on request, so it serves only the namespaces that are named; list them" }}
{{- end }}
{{- if not $.Values.apis.kubeflow }}
{{- fail "submitter.enabled: the submitter belongs to Kubeflow's API; set apis.kubeflow too, with crds.skip if another operator serves it" }}
{{- end }}
{{- if not (or .tlsSecret .allowUnauthenticated) }}
{{- fail "submitter.tlsSecret: the submitter demands client certificates; name a Secret with tls.crt, tls.key and ca.crt, or set submitter.allowUnauthenticated" }}
{{- end }}
{{- $metadata := include "stoker.metadata"
  (dict "root" $ "name" (print $.Release.Name "-submitter") "namespace" $.Release.Namespace) }}
{{- $serviceAccount := include "stoker.submitterServiceAccount" $ }}
{{- $server := dict "root" $ "component" "submitter" }}
{{- with .tlsSecret }}
{{- $_ := set $server "volumes" (list (dict "name" "tls" "secret" (dict "secretName" .))) }}
{{- $_ := set $server "mounts" (list (dict "name" "tls" "mountPath" "/etc/stoker/tls" "readOnly" true)) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  replicas: {{ .replicas }}
  selector:
    matchLabels: {{- include "stoker.componentSelector" $server | nindent 6 }}
  template:
    {{- include "stoker.podMetadata" $server | nindent 4 }}
    spec:
      serviceAccountName: {{ quote $serviceAccount }}
      {{- include "stoker.serverPodSpec" $server | nindent 6 }}
      containers:
        - {{ include "stoker.serverContainer" $server | indent 10 | trim }}
          resources: {{- toYaml .resources | nindent 12 }}
          args:
            - submitter
            - start
            - --namespaces={{ join "," $namespaces }}
            - --spark-version={{ .sparkVersion }}
            - --max-request-bytes={{ int64 .maxRequestBytes }}
            {{- include "stoker.namedServiceAccountArgs" $ | nindent 12 }}
            {{- include "stoker.logArgs" $ | nindent 12 }}
            {{- if .tlsSecret }}
            - --tls-cert-file=/etc/stoker/tls/tls.crt
            - --tls-key-file=/etc/stoker/tls/tls.key
            {{- end }}
            - {{ ternary "--allow-unauthenticated" "--tls-client-ca-file=/etc/stoker/tls/ca.crt" .allowUnauthenticated }}
          ports:
            - {name: submit, containerPort: 8080}
            - {name: probes, containerPort: 8081}
---
apiVersion: v1
kind: Service
{{ $metadata }}
spec:
  selector: {{- include "stoker.componentSelector" $server | nindent 4 }}
  ports:
    - {name: submit, port: 8080, targetPort: submit}
{{- if .serviceAccount.create }}
{{- include "stoker.serviceAccount" (dict "root" $ "name" $serviceAccount "namespace" $.Release.Namespace
  "annotations" .serviceAccount.annotations) }}
{{- end }}
{{- range $namespaces }}
{{- include "stoker.roleAndBinding" (dict "root" $
  "key" "submitter" "name" (print (include "stoker.qualifiedName" $) "-submitter") "namespace" .
  "rules" (include "stoker.rules" (dict "root" $ "identity" "submitter" "scopes" (list "jobs")) | fromJsonArray)
  "serviceAccounts" (list $serviceAccount) "subjectNamespace" $.Release.Namespace) }}
{{- end }}
{{- end }}
{{- end }}
