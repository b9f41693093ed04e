# Rules for Prometheus. The chart fills in the release's namespace.
groups:
  - name: stoker
    rules:
      - alert: StokerServesNothing
        expr: absent(stoker_kind_served{namespace="NAMESPACE"} == 1)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No replica of Stoker serves any kind, so no job starts and no status changes.
          description: Look at the operator's pods and its log. It says if a CRD is missing or is another operator's.
      - alert: StokerLacksPermissions
        expr: max(stoker_permissions_missing{namespace="NAMESPACE"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Stoker lacks {{ $value }} permissions.
          description: Its log names each, with what fails without it. `stoker rbac` prints the roles.
      - alert: StokerFallsBehind
        expr: max by (name) (workqueue_depth{namespace="NAMESPACE"}) > 500
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} jobs wait for their turn in the queue {{ $labels.name }}.'
          description: Check the operator's CPU, --kube-api-qps and how fast the API server answers.
      - alert: StokerJobIsStuck
        expr: max by (kind, state) (stoker_job_state_longest_seconds{namespace="NAMESPACE", state=~"Launching|Starting|Replacing|Restarting|Suspending|Resuming"}) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.kind }} has been {{ $labels.state }} for over half an hour.
          description: '`kubectl get sparkapplications,sparkconnects --all-namespaces --output wide` shows what each job waits for.'
      - alert: StokerDriversAreDisrupted
        expr: sum by (reason) (increase(stoker_failures_total{namespace="NAMESPACE", reason=~"Evicted|Preempted|NodeLost"}[1h])) > 10
        labels: {severity: warning}
        annotations:
          summary: Over ten drivers in an hour have ended as {{ $labels.reason }}.
          description: Each lost its work. Keep drivers off spot nodes, raise their priority, or set driverPodDisruptionBudget.
      - alert: StokerSkipsTicks
        expr: sum(increase(stoker_schedule_ticks_total{namespace="NAMESPACE", outcome="Skipped"}[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: A schedule has had a tick with no run.
          description: The event TickSkipped names the schedule and says why.
