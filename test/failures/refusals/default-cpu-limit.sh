# The default CPU limit of a LimitRange is below an executor's request.
# cause: AdmissionDenied
# engines: spark-3.5.5
refused_job <<'YAML'
apiVersion: v1
kind: LimitRange
metadata: {name: defaults}
spec: {limits: [{type: Container, default: {cpu: 500m}}]}
YAML
