{{- if include "stoker.hasWebhook" . }}
{{- $name := print .Release.Name "-webhook" }}
{{- $metadata := include "stoker.metadata" (dict "root" . "name" $name "namespace" .Release.Namespace) }}
{{- $certManager := .Values.webhook.certManager.enabled }}
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  replicas: {{ .Values.webhook.replicas }}
  selector:
    matchLabels:
      {{- include "stoker.selector" . | nindent 6 }}
      app.kubernetes.io/component: webhook
  template:
    {{- include "stoker.podMetadata" (dict "root" . "component" "webhook") | nindent 4 }}
    spec:
      serviceAccountName: {{ include "stoker.webhookAccount" . | quote }}
      automountServiceAccountToken: {{ not $certManager }}
      {{- include "stoker.pod" . | nindent 6 }}
      containers:
        - {{ include "stoker.container" . | indent 10 | trim }}
          resources: {{- toYaml .Values.webhook.resources | nindent 12 }}
          args:
            - webhook
            - start
            {{- include "stoker.settingsArgs" . | nindent 12 }}
            {{- include "stoker.certificateArgs" . | nindent 12 }}
            - --webhook-svc-name={{ $name }}
            - --zap-log-level={{ .Values.logLevel }}
          ports:
            - {name: webhook, containerPort: 9443}
            - {name: probes, containerPort: 8081}
          {{- include "stoker.probes" . | nindent 10 }}
      {{- if $certManager }}
          volumeMounts:
            - {name: certificate, mountPath: /etc/k8s-webhook-server/serving-certs, readOnly: true}
      volumes:
        - {name: certificate, secret: {secretName: {{ $name }}-issued}}
      {{- end }}
---
apiVersion: v1
kind: Service
{{ $metadata }}
spec:
  selector:
    {{- include "stoker.selector" . | nindent 4 }}
    app.kubernetes.io/component: webhook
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
  {{- $version := regexFind `(?m)^    name: \w+$` ($.Files.Get $path) | trimPrefix "    name: " }}
  {{- if index $.Values.apis $api }}
  - name: {{ $scope }}.{{ $crd.spec.names.plural }}.{{ $api }}.stoker.dev
    clientConfig:
      service: {namespace: {{ quote $.Release.Namespace }}, name: {{ quote $name }}, path: /validate-{{ replace "." "-" $crd.spec.group }}-{{ $version }}-{{ $crd.spec.names.singular }}}
    rules:
      - {apiGroups: [{{ $crd.spec.group }}], apiVersions: [{{ $version }}], resources: [{{ $crd.spec.names.plural }}], operations: [CREATE, UPDATE]}
    namespaceSelector: {{ toJson $selector }}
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
{{- range $place, $namespace := dict "home" .Release.Namespace "cluster" "" }}
{{- include "stoker.grant" (dict "root" $ "key" "webhook" "name" (print (include "stoker.wideName" $) "-webhook") "namespace" $namespace
  "rules" (include "stoker.rules" (dict "root" $ "identity" "webhook" "places" (list $place)) | fromJsonArray)
  "accounts" (list $account) "accountNamespace" $.Release.Namespace) }}
{{- end }}
{{- end }}
