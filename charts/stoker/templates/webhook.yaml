{{- if include "stoker.hasWebhook" . }}
{{- $name := print .Release.Name "-webhook" }}
{{- $metadata := include "stoker.metadata" (dict "root" . "name" $name "namespace" .Release.Namespace) }}
{{- $certManager := .Values.webhook.certManager.enabled }}
{{- $server := merge (dict "root" . "component" "webhook") (include "stoker.settingsVolumes" . | fromJson) }}
{{- if $certManager }}
{{- $_ := set $server "volumes" (append ($server.volumes | default list)
  (dict "name" "certificate" "secret" (dict "secretName" (print $name "-issued")))) }}
{{- $_ := set $server "mounts" (append ($server.mounts | default list)
  (dict "name" "certificate" "mountPath" "/etc/k8s-webhook-server/serving-certs" "readOnly" true)) }}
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
      serviceAccountName: {{ include "stoker.webhookServiceAccount" . | quote }}
      {{- $checksFlinkHA := and .Values.preflight (hasKey (include "stoker.enabledEngines" . | fromJson) "flink") }}
      automountServiceAccountToken: {{ or (not $certManager) .Values.webhook.resourceQuotaEnforcement $checksFlinkHA }}
      {{- include "stoker.serverPodSpec" $server | nindent 6 }}
      containers:
        - {{ include "stoker.serverContainer" $server | indent 10 | trim }}
          resources: {{- toYaml .Values.webhook.resources | nindent 12 }}
          args:
            - webhook
            - start
            {{- include "stoker.settingsArgs" . | nindent 12 }}
            {{- include "stoker.webhookPermissionArgs" . | nindent 12 }}
            - --preflight={{ .Values.preflight }}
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
{{ include "stoker.metadata" (dict "root" . "name" (include "stoker.qualifiedName" .)
  "annotations" (ternary (dict "cert-manager.io/inject-ca-from"
  (print .Release.Namespace "/" $name)) dict $certManager)) }}
webhooks:
  {{- $kindsByCRD := dict }}
  {{- range include "stoker.enabledKinds" . | fromJsonArray }}{{ $_ := set $kindsByCRD .crd . }}{{ end }}
  {{- range $selectorName, $selector := include "stoker.namespaceSelectors" . | fromJson }}
  {{- range $kindsByCRD }}
  - name: {{ $selectorName }}.{{ .plural }}.{{ .api }}.stoker.dev
    clientConfig:
      service: {namespace: {{ quote $.Release.Namespace }}, name: {{ quote $name }}, path: {{ .webhookPath }}}
    rules:
      - apiGroups: [{{ .group }}]
        apiVersions: [{{ .version }}]
        resources: [{{ .plural }}]
        operations: [CREATE, UPDATE]
    namespaceSelector: {{ toJson $selector }}
    {{- with include "stoker.selectorExpressions" (dict "root" $ "key" "jobSelector") | fromJsonArray }}
    objectSelector: {matchExpressions: {{ toJson . }}}
    {{- end }}
    # The operator makes the same checks, so a job may be admitted while the webhook is down.
    failurePolicy: Ignore
    timeoutSeconds: {{ $.Values.webhook.timeoutSeconds }}
    sideEffects: None
    admissionReviewVersions: [v1]
  {{- end }}
  {{- end }}

{{- if not $certManager }}
---
# The webhook stores its certificate here. The chart creates the Secret, so that the webhook needs no permission to.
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

{{- $serviceAccount := include "stoker.webhookServiceAccount" . }}
{{- with .Values.webhook.serviceAccount }}
{{- if .create }}
{{- include "stoker.serviceAccount" (dict "root" $ "name" $serviceAccount "namespace" $.Release.Namespace
  "annotations" .annotations) }}
{{- end }}
{{- end }}
{{- $binding := dict "root" . "key" "webhook" "serviceAccounts" (list $serviceAccount)
  "subjectNamespace" .Release.Namespace }}
{{- range $scope, $namespace := dict "own" .Release.Namespace "cluster" "" }}
{{- include "stoker.roleAndBinding" (merge
  (dict "name" (print (include "stoker.qualifiedName" $) "-webhook") "namespace" $namespace
  "rules" (include "stoker.rules" (dict "root" $ "identity" "webhook" "scopes" (list $scope))
  | fromJsonArray)) $binding) }}
{{- end }}
{{- range include "stoker.roleNamespaces" . | fromJsonArray }}
{{- include "stoker.roleAndBinding" (merge
  (dict "key" "quota" "name" (print (include "stoker.qualifiedName" $) "-quotas") "namespace" .
  "rules" (include "stoker.rules" (dict "root" $ "identity" "webhook" "scopes" (list "jobs"))
  | fromJsonArray)) $binding) }}
{{- end }}
{{- end }}
