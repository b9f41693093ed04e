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
