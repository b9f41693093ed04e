{{- include "stoker.addValues" . }}
{{- if include "stoker.hasWebhook" . }}
{{- $name := print .Release.Name "-webhook" }}
{{- $metadata := include "stoker.metadata" (dict "root" . "name" $name "namespace" .Release.Namespace) }}
{{- $certManager := .Values.webhook.certManager.enabled }}
{{- $server := merge (dict "root" . "component" "webhook") (include "stoker.settingsFiles" . | fromJson) }}
{{- if $certManager }}
{{- $_ := set $server "volumes" (append ($server.volumes | default list) (dict "name" "certificate" "secret" (dict "secretName" (print $name "-issued")))) }}
{{- $_ := set $server "mounts" (append ($server.mounts | default list) (dict "name" "certificate" "mountPath" "/etc/k8s-webhook-server/serving-certs" "readOnly" true)) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  replicas: {{ .Values.webhook.replicas }}
  selector:
    matchLabels: {{- include "stoker.componentSelector" $server | nindent 6 }}
  template:
    {{- include "stoker.podMetadata" $server | nindent 4 }}
    spec:
      serviceAccountName: {{ include "stoker.webhookAccount" . | quote }}
      automountServiceAccountToken: {{ or (not $certManager) .Values.webhook.resourceQuotaEnforcement }}
      {{- include "stoker.serverPod" $server | nindent 6 }}
      containers:
        - {{ include "stoker.serverContainer" $server | indent 10 | trim }}
          resources: {{- toYaml .Values.webhook.resources | nindent 12 }}
          args:
            - webhook
            - start
            {{- include "stoker.settingsArgs" . | nindent 12 }}
            {{- include "stoker.webhookAccessArgs" . | nindent 12 }}
            - --webhook-svc-name={{ $name }}
            {{- include "stoker.serverArgs" . | nindent 12 }}
          ports:
            - {name: webhook, containerPort: 9443}
            - {name: probes, containerPort: 8081}
---
apiVersion: v1
kind: Service
{{ $metadata }}
spec:
  selector: {{- include "stoker.componentSelector" $server | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "stoker.metadata" (dict "root" . "name" (include "stoker.wideName" .)
  "annotations" (ternary (dict "cert-manager.io/inject-ca-from" (print .Release.Namespace "/" $name)) dict $certManager)) }}
webhooks:
  {{- range $scope, $selector := include "stoker.scopes" . | fromJson }}
  {{- range $path, $_ := $.Files.Glob "files/crds/*.yaml" }}
  {{- /* Only the head of a CRD is parsed. Its schema is most of it. */}}
  {{- $crd := $.Files.Get $path | splitList "\n  scope:" | first | fromYaml }}
  {{- $api := index $crd.metadata.annotations "stoker.dev/api" }}
  {{- $version := regexFind `(?m)^  [ -] name: \w+$` ($.Files.Get $path) | splitList " " | last }}
  {{- if index $.Values.apis $api }}
  - name: {{ $scope }}.{{ $crd.spec.names.plural }}.{{ $api }}.stoker.dev
    clientConfig:
      service: {namespace: {{ quote $.Release.Namespace }}, name: {{ quote $name }}, path: /validate-{{ replace "." "-" $crd.spec.group }}-{{ $version }}-{{ $crd.spec.names.singular }}}
    rules:
      - {apiGroups: [{{ $crd.spec.group }}], apiVersions: [{{ $version }}], resources: [{{ $crd.spec.names.plural }}], operations: [CREATE, UPDATE]}
    namespaceSelector: {{ toJson $selector }}
    {{- with include "stoker.expressions" (dict "root" $ "key" "jobSelector") | fromJsonArray }}
    objectSelector: {matchExpressions: {{ toJson . }}}
    {{- end }}
    # The operator makes the same checks.
    failurePolicy: Ignore
    timeoutSeconds: {{ $.Values.webhook.timeoutSeconds }}
    sideEffects: None
    admissionReviewVersions: [v1]
  {{- end }}
  {{- end }}
  {{- end }}

{{- if not $certManager }}
---
# The webhook fills this in. Created here, it spares the webhook the right to create Secrets.
apiVersion: v1
kind: Secret
{{ $metadata }}
{{- else }}
{{- if not .Values.webhook.certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ $metadata }}
spec:
  selfSigned: {}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ $metadata }}
spec:
  secretName: {{ $name }}-issued
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  issuerRef: {{ .Values.webhook.certManager.issuerRef | default (dict "kind" "Issuer" "name" $name) | toJson }}
{{- end }}

{{- $account := include "stoker.webhookAccount" . }}
{{- with .Values.webhook.serviceAccount }}
{{- if .create }}
{{- include "stoker.serviceAccount" (dict "root" $ "name" $account "namespace" $.Release.Namespace "annotations" .annotations) }}
{{- end }}
{{- end }}
{{- $holder := dict "root" . "key" "webhook" "accounts" (list $account) "accountNamespace" .Release.Namespace }}
{{- range $place, $namespace := dict "home" .Release.Namespace "cluster" "" }}
{{- include "stoker.grant" (merge (dict "name" (print (include "stoker.wideName" $) "-webhook") "namespace" $namespace
  "rules" (include "stoker.rules" (dict "root" $ "identity" "webhook" "places" (list $place)) | fromJsonArray)) $holder) }}
{{- end }}
{{- range include "stoker.roleNamespaces" . | fromJsonArray }}
{{- include "stoker.grant" (merge (dict "key" "quota" "name" (print (include "stoker.wideName" $) "-quotas") "namespace" .
  "rules" (include "stoker.rules" (dict "root" $ "identity" "webhook" "places" (list "jobs")) | fromJsonArray)) $holder) }}
{{- end }}
{{- end }}
