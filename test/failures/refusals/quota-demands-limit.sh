# A ResourceQuota demands a CPU limit, which Spark does not set by default.
# cause: AdmissionDenied
# engines: spark-3.5.5
refused_job <<'YAML'
apiVersion: v1
kind: ResourceQuota
metadata: {name: limits}
spec: {hard: {limits.cpu: "10"}}
YAML
