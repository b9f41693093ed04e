{{- with .Values.history }}
{{- if and .sparkUI.eventLogDir (not .enabled) }}
{{- fail "history.sparkUI.eventLogDir: the Stoker server serves the Spark UIs; set history.enabled too" }}
{{- end }}
{{- if include "stoker.hasServer" $ }}
{{- if and .enabled (not $.Values.clusterResources) }}
{{- fail "history.enabled: the Stoker server is an aggregated API, which needs an APIService; set clusterResources, or leave the history off" }}
{{- end }}
{{- $name := print $.Release.Name "-server" }}
{{- $metadata := include "stoker.metadata" (dict "root" $ "name" $name "namespace" $.Release.Namespace) }}
{{- $serviceAccount := include "stoker.serverServiceAccount" $ }}
{{- $values := $.Values.server }}
{{- $needsVolume := and .enabled (not (and .database.secretName .logs.url)) }}
{{- $server := dict "root" $ "component" "server" "volumes" $values.extraVolumes "mounts" $values.extraVolumeMounts
  "env" $values.extraEnv "envFrom" $values.extraEnvFrom }}
{{- if and $.Values.console.enabled $.Values.console.signIn.secretName }}
{{- $reference := dict "name" $.Values.console.signIn.secretName "key" $.Values.console.signIn.secretKey }}
{{- $variable := dict "name" "STOKER_SIGN_IN_SECRET" "valueFrom" (dict "secretKeyRef" $reference) }}
{{- $_ := set $server "env" (prepend $server.env $variable) }}
{{- end }}
{{- if $needsVolume }}
{{- $claim := dict "claimName" (.volume.existingClaim | default $name) }}
{{- $_ := set $server "volumes" (prepend $server.volumes (dict "name" "data" "persistentVolumeClaim" $claim)) }}
{{- $_ := set $server "mounts" (prepend $server.mounts (dict "name" "data" "mountPath" "/var/lib/stoker")) }}
{{- /* SQLite sorts large reports in temporary files. */}}
{{- $_ := set $server "env" (prepend $server.env (dict "name" "SQLITE_TMPDIR" "value" "/var/lib/stoker")) }}
{{- /* OpenShift assigns the group by itself, and refuses any other. */}}
{{- if not ($.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
{{- $_ := set $server "securityDefaults" (dict "fsGroup" 65532 "fsGroupChangePolicy" "OnRootMismatch") }}
{{- end }}
{{- end }}
{{- if and .enabled .database.secretName }}
{{- $reference := dict "secretKeyRef" (dict "name" .database.secretName "key" .database.secretKey) }}
{{- $_ := set $server "env" (prepend $server.env (dict "name" "STOKER_DATABASE_URL" "valueFrom" $reference)) }}
{{- end }}
{{- if .sparkUI.eventLogDir }}
{{- $_ := set $server "volumes" (append $server.volumes (dict "name" "spark-tmp" "emptyDir" dict)) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  # Two servers would copy the same logs, and would not know each other's sessions.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "stoker.componentSelector" $server | nindent 6 }}
  template:
    {{- include "stoker.podMetadata" $server | nindent 4 }}
    spec:
      serviceAccountName: {{ quote $serviceAccount }}
      {{- include "stoker.serverPodSpec" $server | nindent 6 }}
      containers:
        - {{ include "stoker.serverContainer" $server | indent 10 | trim }}
          resources: {{- toYaml $values.resources | nindent 12 }}
          args:
            - server
            - start
            - --apis={{ include "stoker.enabledAPIs" $ }}
            {{- include "stoker.scopeArgs" $ | nindent 12 }}
            - --server-name={{ $name }}
            - --history={{ .enabled }}
            {{- include "stoker.consoleArgs" $ | nindent 12 }}
            - --keep-succeeded={{ .retention.succeeded }}
            - --keep-failed={{ .retention.failed }}
            - --keep-usage={{ .retention.usage }}
            - --max-size={{ .retention.maxSize }}
            - --max-log-size={{ .logs.maxSize }}
            - --price-core-hour={{ .prices.coreHour }}
            - --price-gib-hour={{ .prices.gibHour }}
            {{- include "stoker.flag" (list "currency" .prices.currency) | nindent 12 }}
            {{- include "stoker.flag" (list "log-store" .logs.url) | nindent 12 }}
            {{- include "stoker.flag" (list "links" (toJson .links)) | nindent 12 }}
            {{- if .sparkUI.eventLogDir }}
            - --spark-history-server=http://127.0.0.1:18080
            {{- end }}
            {{- include "stoker.logArgs" $ | nindent 12 }}
          ports:
            - {name: api, containerPort: 8443}
            - {name: console, containerPort: 8090}
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
        {{- if .sparkUI.eventLogDir }}
        {{- /* It has no probe, because the history's API must stay ready while this container starts. */}}
        - name: spark-history-server
          image: {{ quote .sparkUI.image }}
          securityContext:
            {{- $user := ternary dict (dict "runAsUser" 185) ($.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
            {{- merge (dict) $.Values.securityContext $user | toYaml | nindent 12 }}
          resources: {{- toYaml .sparkUI.resources | nindent 12 }}
          command: [/bin/bash, -c]
          args:
            # The loop keeps a store that is down from making the whole pod unready.
            - |
              trap 'kill $!; exit' TERM
              printf '%s\n' "$PROPERTIES" >/tmp/history.conf
              while true; do
                "$SPARK_HOME/bin/spark-class" org.apache.spark.deploy.history.HistoryServer --properties-file /tmp/history.conf &
                wait $!
                sleep 10
              done
          env:
            # Only the other container may reach the server, because the server itself checks no permissions.
            - {name: SPARK_LOCAL_IP, value: 127.0.0.1}
            - {name: SPARK_DAEMON_MEMORY, value: {{ quote .sparkUI.heap }}}
            - name: PROPERTIES
              {{- $defaults := dict "spark.history.fs.logDirectory" .sparkUI.eventLogDir "spark.history.fs.update.interval" "5s"
                "spark.history.fs.cleaner.enabled" "true" "spark.history.fs.cleaner.maxAge" (include "stoker.eventLogMaxAge" .retention) }}
              {{- $lines := list }}
              {{- range $key, $value := merge (dict) .sparkUI.serverProperties $defaults }}
              {{- $lines = append $lines (print $key " " (replace `\` `\\` $value)) }}
              {{- end }}
              value: {{ join "\n" $lines | replace "$" "$$" | quote }}
            {{- range $values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          {{- with $values.extraEnvFrom }}
          envFrom: {{ toJson . }}
          {{- end }}
          volumeMounts: {{ append $values.extraVolumeMounts (dict "name" "spark-tmp" "mountPath" "/tmp") | toJson }}
        {{- end }}
{{- if .enabled }}
---
apiVersion: v1
kind: Service
{{ $metadata }}
spec:
  selector: {{- include "stoker.componentSelector" $server | nindent 4 }}
  ports:
    - {name: api, port: 443, targetPort: api}
---
# The server stores its certificate here. The chart creates the Secret, so that the server needs no permission to.
apiVersion: v1
kind: Secret
{{ $metadata }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
{{ include "stoker.metadata" (dict "root" $ "name" "v1.history.stoker.dev") }}
spec:
  group: history.stoker.dev
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {namespace: {{ quote $.Release.Namespace }}, name: {{ quote $name }}, port: 443}
{{- end }}
{{- if and $needsVolume (not .volume.existingClaim) }}
---
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "stoker.metadata" (dict "root" $ "name" $name "namespace" $.Release.Namespace
  "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false")) }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .volume.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote .volume.size }}}
{{- end }}

{{- if $values.serviceAccount.create }}
{{- include "stoker.serviceAccount" (dict "root" $ "name" $serviceAccount "namespace" $.Release.Namespace
  "annotations" $values.serviceAccount.annotations) }}
{{- end }}
{{- $roleName := print (include "stoker.qualifiedName" $) "-server" }}
{{- $binding := dict "root" $ "serviceAccounts" (list $serviceAccount) "subjectNamespace" $.Release.Namespace }}
{{- range $scope, $namespace := dict "own" $.Release.Namespace "cluster" "" }}
{{- include "stoker.roleAndBinding" (merge (dict "key" "server" "name" $roleName "namespace" $namespace "rules"
  (include "stoker.rules" (dict "root" $ "identity" "server" "scopes" (list $scope)) | fromJsonArray)) $binding) }}
{{- end }}
{{- range include "stoker.roleNamespaces" $ | fromJsonArray }}
{{- include "stoker.roleAndBinding" (merge (dict "key" "recording" "name" (print $roleName "-jobs") "namespace" . "rules"
  (include "stoker.rules" (dict "root" $ "identity" "server" "scopes" (list "jobs")) | fromJsonArray)) $binding) }}
{{- end }}

{{- if and .enabled $.Values.rbac.create }}
{{- /* Everyone may ask. The server answers only about the kinds and namespaces that the caller may read. */}}
{{- $readers := print (include "stoker.qualifiedName" $) "-history" }}
{{- include "stoker.role" (dict "root" $ "name" $readers "rules"
  ($.Files.Get "files/permissions.yaml" | fromYaml).historyReaderRules) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "stoker.metadata" (dict "root" $ "name" $readers) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $readers }}}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
{{- end }}
{{- end }}
{{- end }}
