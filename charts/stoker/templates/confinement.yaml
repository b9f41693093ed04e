{{- include "stoker.addValues" . }}
{{- /*
RBAC cannot limit create or deletecollection by label, so this holds a generated account to its own job.
What the job has declared is read through the authorizer; internal/access/declared.go says how, and derives the same things from a pod.
*/}}
{{- define "stoker.declared" -}}
authorizer.serviceAccount(request.namespace, {{ . }}).group('stoker.dev').resource('declarations').namespace(request.namespace).check('use').allowed()
{{- end }}

{{- define "stoker.standIn" -}}
[variables.account + '.' + '%x'.format([{{ . }}])].map(n, size(n) > 253 ? n.substring(0, 253) : n)[0]
{{- end }}

{{- if and .Values.confinement.enabled .Values.generateJobAccounts .Values.clusterResources (include "stoker.apis" .) }}
{{- $most := (.Files.Get "files/permissions.yaml" | fromYaml).mostDeclarations | int }}
{{- $name := include "stoker.wideName" . }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "stoker.metadata" (dict "root" . "name" $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, configmaps, services, persistentvolumeclaims]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/scale, deployments, deployments/scale]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: generated-account
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':stoker-job-')
  variables:
    - name: account
      expression: request.userInfo.username.split(':')[3]
    - name: job
      expression: variables.account.split('-', 4)[3]
    - name: isFlink
      expression: variables.account.startsWith('stoker-job-flink-')
    - name: resource
      expression: request.resource.resource
    - name: creates
      expression: request.operation == 'CREATE'
    - name: target
      expression: "variables.creates ? dyn(object) : dyn(oldObject)"
    - name: isWorkload
      expression: variables.resource in ['statefulsets', 'deployments']
    # Spark names a workload after its application, and labels all else with it.
    - name: app
      expression: >-
        !variables.isWorkload ? variables.target.metadata.?labels[?'spark-app-selector'].orValue('')
        : variables.target.metadata.name.matches('^spark-[sd]-.+-[0-9]+$')
        ? variables.target.metadata.name.substring(8, variables.target.metadata.name.lastIndexOf('-')) : ''
    - name: makesPods
      expression: variables.creates && (variables.isWorkload || variables.resource == 'pods')
    - name: pod
      expression: "variables.isWorkload ? variables.target.spec.template : variables.target"
    - name: containers
      expression: variables.pod.spec.containers + variables.pod.spec.?initContainers.orValue([])
    - name: volumes
      expression: variables.pod.spec.?volumes.orValue([])
    - name: claims
      expression: >-
        !variables.creates ? [] : variables.resource == 'persistentvolumeclaims' ? [variables.target]
        : variables.isWorkload ? variables.target.spec.?volumeClaimTemplates.orValue([]) : []
    # CEL cannot flatten a list of lists, so these are joined and split. No name has a space.
    - name: fromContainers
      expression: >-
        variables.containers.map(c, (
          c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e,
            has(e.valueFrom.secretKeyRef) ? 'secret/' + e.valueFrom.secretKeyRef.name
            : has(e.valueFrom.configMapKeyRef) ? 'configmap/' + e.valueFrom.configMapKeyRef.name : '')
          + c.?envFrom.orValue([]).map(e, has(e.secretRef) ? 'secret/' + e.secretRef.name : 'configmap/' + e.configMapRef.name)
          + c.?securityContext.?capabilities.?add.orValue([]).map(a, 'capability/' + a)
          + [c.?securityContext.?privileged.orValue(false) ? 'host/privileged' : '',
            !variables.pod.spec.?hostNetwork.orValue(false) && c.?ports.orValue([]).exists(p, has(p.hostPort)) ? 'host/ports' : '']
        ).join(' ')).join(' ').split(' ')
    - name: fromProjections
      expression: >-
        variables.volumes.map(v, v.?projected.?sources.orValue([]).map(s,
          has(s.secret) ? 'secret/' + s.secret.name : has(s.configMap) ? 'configmap/' + s.configMap.name : ''
        ).join(' ')).join(' ').split(' ')
    - name: fromVolumes
      expression: >-
        variables.volumes.map(v,
          has(v.secret) ? 'secret/' + v.secret.secretName
          : has(v.configMap) ? 'configmap/' + v.configMap.name
          : has(v.persistentVolumeClaim) ? 'claim/' + v.persistentVolumeClaim.claimName
          : has(v.hostPath) ? 'hostpath:' + v.hostPath.path
          : has(v.nfs) ? 'nfs:' + v.nfs.server + ':' + v.nfs.path
          : has(v.csi) ? 'csi/' + v.csi.driver
          : has(v.ephemeral) ? 'volumes/ephemeral'
          : has(v.emptyDir) || has(v.downwardAPI) || has(v.projected) || has(v.image) ? '' : 'volumes/other')
    - name: fromPod
      expression: >-
        [variables.pod.spec.?hostNetwork.orValue(false) ? 'host/network' : '',
        variables.pod.spec.?hostPID.orValue(false) ? 'host/pid' : '',
        variables.pod.spec.?hostIPC.orValue(false) ? 'host/ipc' : '']
    - name: reach
      expression: >-
        (variables.makesPods ? variables.fromContainers + variables.fromProjections + variables.fromVolumes + variables.fromPod
        : variables.claims.map(c, 'claim/' + c.metadata.name))
        .filter(t, !(t in {{ concat (list "" "configmap/kube-root-ca.crt") .Values.confinement.allow | toJson }}))
        .filter(t, !t.matches('^configmap/spark-exec-[0-9a-f]+-conf-map$'))
        .map(t, t.matches('^claim/.*-exec-[^-]*-pvc-[0-9]+') ? 'claims/on-demand' : t)
    - name: mayUseAnyClaim
      expression: {{ include "stoker.declared" (include "stoker.standIn" "'claims/any'") | quote }}
    - name: mayReachAnything
      expression: {{ include "stoker.declared" (include "stoker.standIn" "'anything'") | quote }}
    # Each thing once, by its first place in the list. Messages use this, and they cannot ask the authorizer.
    - name: things
      expression: >-
        {{ until 256 | toJson }}
        .filter(i, i < size(variables.reach) && variables.reach.indexOf(variables.reach[i]) == i).map(i, variables.reach[i])
  validations:
    # Flink's names tell whose an object is.
    - expression: >-
        !variables.isFlink || (variables.resource == 'pods' ? request.operation != 'UPDATE'
        && variables.target.metadata.name.matches('^' + variables.job + '-taskmanager-[0-9]+-[0-9]+$')
        && variables.target.metadata.?labels[?'app'].orValue('') == variables.job
        && variables.target.metadata.labels[?'component'].orValue('') == 'taskmanager'
        : variables.resource == 'configmaps' ? variables.target.metadata.name.matches('^' + variables.job + '-(cluster|[0-9a-f]{32})-config-map$')
        : variables.resource == 'services' && request.operation == 'UPDATE' && variables.target.metadata.name in [variables.job, variables.job + '-rest']
        && ['selector', 'type', 'externalIPs'].all(k, dyn(object).spec[?k] == dyn(oldObject).spec[?k]))
      messageExpression: "'this is neither a TaskManager nor the HA data of the cluster ' + variables.job"
      reason: Forbidden
    - expression: >-
        !variables.isFlink || request.operation == 'DELETE' || !has(dyn(object).metadata.finalizers) && !('stoker.dev/kind' in dyn(object).metadata.?labels.orValue({}))
        || variables.resource == 'services' && ['labels', 'finalizers', 'ownerReferences'].all(k, dyn(object).metadata[?k] == dyn(oldObject).metadata[?k])
      message: a JobManager may set no finalizer, and none of Stoker's labels
      reason: Forbidden
    - expression: {{ print "variables.isFlink || " (include "stoker.declared" (include "stoker.standIn" "'app/' + variables.app")) | quote }}
      messageExpression: "'this does not belong to the running attempt of the job ' + variables.job"
      reason: Forbidden
    - expression: >-
        variables.isFlink || request.operation != 'UPDATE' || has(request.subResource) || variables.resource == 'pods'
        && dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
        && dyn(object).metadata.?finalizers == dyn(oldObject).metadata.?finalizers
        && ['spark-app-selector', 'spark-role', 'stoker.dev/kind', 'stoker.dev/job', 'stoker.dev/attempt', 'sparkoperator.k8s.io/app-name']
        .all(k, dyn(object).metadata.?labels[?k] == dyn(oldObject).metadata.?labels[?k])
      message: a driver may not change whose a pod is, or its finalizers
      reason: Forbidden
    - expression: >-
        variables.isFlink || !variables.creates || !has(variables.target.metadata.finalizers) && variables.target.metadata.name.matches(
        variables.isWorkload ? '^spark-[sd]-.+-[0-9]+$'
        : variables.resource == 'pods' ? '-exec-[0-9]+$' : '^spark-exec-[0-9a-f]+-conf-map$')
        || variables.resource == 'persistentvolumeclaims'
      message: a driver may create only what Spark does, under the names that Spark gives and with no finalizer
      reason: Forbidden
    # A workload with a wider selector would adopt other pods, and delete them.
    - expression: >-
        variables.isFlink || !variables.makesPods || variables.pod.metadata.?labels[?'spark-role'].orValue('') == 'executor'
        && variables.pod.metadata.labels[?'spark-app-selector'].orValue('') == variables.app
        && variables.pod.metadata.labels[?'stoker.dev/job'].orValue('') == variables.job
        && variables.pod.metadata.labels[?'sparkoperator.k8s.io/app-name'].orValue(variables.job) == variables.job
        && (!variables.isWorkload || variables.target.spec.selector.?matchLabels[?'spark-app-selector'].orValue('') == variables.app)
      messageExpression: "'a driver may create only pods that are labelled as executors of its own job, ' + variables.job"
      reason: Forbidden
    - expression: >-
        !variables.makesPods || !has(variables.target.metadata.ownerReferences) || size(variables.target.metadata.ownerReferences) == 1
        && {{ include "stoker.declared" (include "stoker.standIn" "'owner/' + variables.target.metadata.ownerReferences[0].name") }}
      message: an executor can have no owner but its own driver, and a TaskManager none but its JobManager's Deployment
      reason: Forbidden
    - expression: >-
        !variables.makesPods || variables.pod.spec.?serviceAccountName.orValue('default') == variables.account
        || {{ include "stoker.declared" (include "stoker.standIn" "'account/' + variables.pod.spec.?serviceAccountName.orValue('default')") }}
      messageExpression: "'the job ' + variables.job + ' does not run its executors under that account'"
      reason: Forbidden
    - expression: >-
        variables.claims.all(c, !has(c.spec.dataSource) && !has(c.spec.dataSourceRef) && !has(c.spec.volumeName) && !has(c.spec.selector))
      message: a driver may create only empty claims
      reason: Forbidden
    - expression: size(variables.things) <= {{ $most }} && size(variables.reach) <= 256 || variables.mayReachAnything
      messageExpression: "'this reaches more than the job ' + variables.job + ' has declared'"
      reason: Forbidden
    # One expression may ask the authorizer only twice, so each thing has its own.
    {{- range $i := until $most }}
    - expression: >-
        size(variables.things) <= {{ $i }} || variables.mayReachAnything || variables.things[{{ $i }}].startsWith('claim') && variables.mayUseAnyClaim
        || {{ include "stoker.declared" (include "stoker.standIn" (printf "variables.things[%d]" $i)) }}
      messageExpression: "'the job ' + variables.job + ' has not declared ' + variables.things[{{ $i }}] + ' for its executors'"
      reason: Forbidden
    {{- end }}
{{- range $scope, $selector := include "stoker.scopes" . | fromJson }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "stoker.metadata" (dict "root" $ "name" (print $name "." $scope)) }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {{ toJson $selector }}
{{- end }}
{{- end }}
