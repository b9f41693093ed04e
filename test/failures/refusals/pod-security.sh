# Pod Security refuses the executors.
# cause: AdmissionDenied
# engines: spark-3.5.5 spark-4.1.2
refused_job <<'YAML'
apiVersion: v1
kind: Namespace
metadata: {name: team, labels: {pod-security.kubernetes.io/enforce: restricted}}
YAML
