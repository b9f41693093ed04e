# Generated from hack/generators/health.lua and internal/registry by `make generate`.
# Health checks for Stoker's kinds. In a copy, remove the lines of a kind that another operator still serves, and then:
#   kubectl patch configmap argocd-cm --namespace argocd --patch-file health.yaml
data:
  resource.customizations.health.sparkoperator.k8s.io_SparkApplication: &health |
    local status = obj.status or {}
    local ready, holding = nil, {}
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" then ready = condition end
      if condition.status == "True" then holding[condition.type] = condition end
    end

    local function health(state, condition)
      return { status = state, message = condition.message or condition.reason }
    end

    if ready == nil or status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Stoker has not seen this spec yet" }
    elseif holding.Stalled then
      return health("Degraded", holding.Stalled)
    elseif holding.Degraded then
      return health("Degraded", holding.Degraded)
    elseif holding.Reconciling then
      return health("Progressing", holding.Reconciling)
    elseif ready.reason == "Suspended" then
      return health("Suspended", ready)
    end
    -- Executors that wait for a node are usual while a cluster grows.
    local executors = holding.ExecutorsDegraded
    local lasting = { ExecutorsFailing = true, AdmissionDenied = true, AccountLacksPermissions = true }
    if executors and lasting[executors.reason] then
      return health("Degraded", executors)
    end
    return health(holding.Ready and "Healthy" or "Progressing", executors or ready)
  resource.customizations.health.sparkoperator.k8s.io_ScheduledSparkApplication: *health
  resource.customizations.health.sparkoperator.k8s.io_SparkConnect: *health
  resource.customizations.health.flink.apache.org_FlinkDeployment: *health
  resource.customizations.health.flink.apache.org_FlinkSessionJob: *health
  resource.customizations.health.flink.apache.org_FlinkStateSnapshot: *health
  resource.customizations.health.flink.apache.org_FlinkBlueGreenDeployment: *health
  resource.customizations.health.spark.apache.org_SparkApplication: *health
  resource.customizations.health.spark.apache.org_SparkCluster: *health
  resource.customizations.health.spark.stackable.tech_SparkApplication: *health
  resource.customizations.health.spark.stackable.tech_SparkHistoryServer: *health
  resource.customizations.health.spark.stackable.tech_SparkConnectServer: *health
