# A Deployment of the Kubeflow Spark Operator's kind, with Stoker's image.
apiVersion: apps/v1
kind: Deployment
metadata: {name: spark-operator-controller, namespace: spark-operator}
spec:
  selector: {matchLabels: {app: swapped}}
  template:
    metadata: {labels: {app: swapped}}
    spec:
      serviceAccountName: spark-operator-controller
      securityContext: {fsGroup: 185}
      containers:
        - name: spark-operator-controller
          image: IMAGE
          imagePullPolicy: IfNotPresent
          resources: {limits: {memory: 512Mi}}
          securityContext: {readOnlyRootFilesystem: true, runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          livenessProbe: {httpGet: {path: /healthz, port: 8081}}
          readinessProbe: {httpGet: {path: /readyz, port: 8081}, periodSeconds: 1}
          args:
            - controller
            - start
            - --zap-log-level=info
            - --zap-encoder=console
            - --namespaces=
            - --controller-threads=10
            - --enable-ui-service=true
            - --enable-metrics=true
            - --metrics-bind-address=:8080
            - --metrics-endpoint=/metrics
            - --metrics-prefix=
            - --metrics-labels=app_type
            - --metrics-job-start-latency-buckets=30,60,90,120,150,180,210,240,270,300
            - --metrics-job-submit-latency-buckets=0.5,1,2,4,8,16,32,64,128,256
            - --leader-election=true
            - --leader-election-lock-name=spark-operator-controller-lock
            - --leader-election-lock-namespace=spark-operator
            - --leader-election-lease-duration=15s
            - --leader-election-renew-deadline=10s
            - --leader-election-retry-period=2s
            - --workqueue-ratelimiter-bucket-qps=50
            - --workqueue-ratelimiter-bucket-size=500
            - --workqueue-ratelimiter-max-delay=6h
            - --driver-pod-creation-grace-period=10s
            - --max-tracked-executor-per-app=1000
            - --kube-api-qps=20
            - --kube-api-burst=30
            - --feature-gates=PartialRestart=false,LoadSparkDefaults=false,RestSubmitter=false
            - --scheduled-spark-application-timestamp-precision=nanos
