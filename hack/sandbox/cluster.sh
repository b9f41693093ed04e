# Starts and stops the sandbox's processes. Sourced by `sandbox`.

# nsenter, not `ip netns exec`: the latter remounts /sys, which hides the cgroups from the kubelet.
inside() { nsenter --net="/run/netns/$NETNS" "$@"; }

containerd_client() { ctr --address "$STATE/containerd.sock" --namespace k8s.io "$@"; }

start() {
  local name=$1
  shift
  nsenter --net="/run/netns/$NETNS" setsid "$@" </dev/null >"$STATE/log/$name.log" 2>&1 &
}

# await LOG COMMAND...: repeats the command until it succeeds, and shows that process's log if it never does.
await() {
  local log=$1 deadline=$((SECONDS + 120))
  shift
  until inside "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { tail -n 20 "$STATE/log/$log.log"; echo "timed out on: $*"; return 1; }
    sleep 0.5
  done
}

create_network() {
  ip netns add "$NETNS"
  inside ip link set lo up
  inside ip link add cni0 type bridge
  inside ip addr add $NODE_IP/24 dev cni0
  inside ip link set cni0 up
  inside ip route add $SERVICE_CIDR dev cni0
  [[ -d /proc/sys/net/bridge ]] || modprobe br_netfilter
  inside sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1
  cat >"$STATE/cni/10-sandbox.conflist" <<JSON
{"cniVersion": "1.0.0", "name": "sandbox", "plugins": [{
  "type": "bridge", "bridge": "cni0", "isGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "dataDir": "$STATE/ipam", "subnet": "$POD_CIDR", "routes": [{"dst": "$SERVICE_CIDR"}]}
}]}
JSON
}

start_control_plane() {
  local common=(--cert-dir "$PKI" --kubernetes-version "v$KUBERNETES_VERSION" --apiserver-advertise-address "$NODE_IP")
  inside kubeadm init phase certs all "${common[@]}" --service-cidr $SERVICE_CIDR
  inside kubeadm init phase kubeconfig all "${common[@]}" --kubeconfig-dir "$STATE" --node-name $NODE
  mv "$STATE/super-admin.conf" "$STATE/admin.conf"
  cat >"$STATE/audit.yaml" <<YAML
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: Metadata, userGroups: ["system:serviceaccounts"]}
YAML
  start etcd etcd --data-dir "$STATE/etcd" --listen-client-urls http://127.0.0.1:2379 \
    --advertise-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380
  # Tests read the events of earlier tests, which the default of an hour would lose in a slow run. They also
  # read the whole audit log, which the API server would rotate at 100 MB.
  start apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address $NODE_IP --event-ttl 24h \
    --service-cluster-ip-range $SERVICE_CIDR --authorization-mode Node,RBAC \
    --enable-admission-plugins NodeRestriction,OwnerReferencesPermissionEnforcement \
    --client-ca-file "$PKI/ca.crt" --tls-cert-file "$PKI/apiserver.crt" --tls-private-key-file "$PKI/apiserver.key" \
    --kubelet-client-certificate "$PKI/apiserver-kubelet-client.crt" --kubelet-client-key "$PKI/apiserver-kubelet-client.key" \
    --kubelet-preferred-address-types InternalIP --service-account-issuer https://kubernetes.default.svc \
    --service-account-key-file "$PKI/sa.pub" --service-account-signing-key-file "$PKI/sa.key" \
    --proxy-client-cert-file "$PKI/front-proxy-client.crt" --proxy-client-key-file "$PKI/front-proxy-client.key" \
    --requestheader-client-ca-file "$PKI/front-proxy-ca.crt" --requestheader-allowed-names front-proxy-client \
    --requestheader-username-headers X-Remote-User --requestheader-group-headers X-Remote-Group \
    --requestheader-extra-headers-prefix X-Remote-Extra- \
    --audit-policy-file "$STATE/audit.yaml" --audit-log-path "$STATE/log/audit.jsonl" --audit-log-maxsize 10000
  await apiserver kubectl get --raw /readyz
  # The API server reaches the kubelet, for logs, as a member of this group.
  inside kubectl create clusterrolebinding kubeadm-admins --clusterrole cluster-admin --group kubeadm:cluster-admins
  start controller-manager kube-controller-manager --kubeconfig "$STATE/controller-manager.conf" --leader-elect=false \
    --secure-port 0 --use-service-account-credentials --root-ca-file "$PKI/ca.crt" --service-account-private-key-file "$PKI/sa.key"
  start scheduler kube-scheduler --kubeconfig "$STATE/scheduler.conf" --leader-elect=false --secure-port 0
}

write_node_configuration() {
  # restrict_oom_score_adj: root in a container lacks CAP_SYS_RESOURCE, so runc cannot lower a pod's OOM score.
  # Root: with a runc folder of its own, the sandbox can tell its containers from the machine's.
  cat >"$STATE/containerd.toml" <<TOML
version = 2
root = "$HOME_DIR/containerd"
state = "$STATE/containerd"
[grpc]
address = "$STATE/containerd.sock"
[plugins."io.containerd.internal.v1.opt"]
path = "$STATE/opt"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$PAUSE_IMAGE"
restrict_oom_score_adj = true
netns_mounts_under_state_dir = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$STATE/cni" }
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options = { Root = "$STATE/runc" }
TOML
  cat >"$STATE/kubelet.yaml" <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$STATE/containerd.sock
authentication: {x509: {clientCAFile: $PKI/ca.crt}}
clusterDNS: [$NODE_IP]
clusterDomain: cluster.local
resolvConf: ""
podLogsDir: $STATE/log/pods
volumePluginDir: $STATE/kubelet/volume-plugins
oomScoreAdj: 0
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
YAML
  cat >"$STATE/Corefile" <<DNS
.:53 {
  bind $NODE_IP
  kubernetes cluster.local in-addr.arpa {
    kubeconfig $KUBECONFIG kubernetes-super-admin@kubernetes
    pods insecure
    ttl 1
  }
}
DNS
}

start_node() {
  write_node_configuration
  start containerd containerd --config "$STATE/containerd.toml"
  await containerd ctr --address "$STATE/containerd.sock" version
  # The image store outlives a sandbox, and so would the records of one that was killed.
  containerd_client containers ls -q | xargs -r ctr --address "$STATE/containerd.sock" --namespace k8s.io containers rm
  load_pause
  start kubelet kubelet --config "$STATE/kubelet.yaml" --kubeconfig "$STATE/kubelet.conf" \
    --root-dir "$STATE/kubelet" --cert-dir "$STATE/kubelet/pki" --hostname-override $NODE --node-ip $NODE_IP
  start proxy kube-proxy --kubeconfig "$KUBECONFIG" --hostname-override $NODE --cluster-cidr $POD_CIDR \
    --conntrack-max-per-core 0 --oom-score-adj 0
  start coredns coredns -conf "$STATE/Corefile"
  await kubelet kubectl wait node/$NODE --for condition=Ready --timeout 1s
  await controller-manager kubectl get serviceaccount default
  # The sandbox has no StorageClass. This volume is for the claim that the chart's history makes.
  install -d -m 777 "$STATE/history"
  inside kubectl create --filename - <<YAML
{apiVersion: v1, kind: PersistentVolume, metadata: {name: history}, spec: {capacity: {storage: 20Gi},
  accessModes: [ReadWriteOnce], hostPath: {path: "$STATE/history"}, claimRef: {namespace: stoker, name: stoker-server}}}
YAML
}

# Processes are found by the sandbox's own network namespace and runc folder, never by name or by a stored id.
stop_everything() {
  local container pids
  is_up || return 0
  for _ in {1..50}; do
    pids=$(ip netns pids "$NETNS" | grep -vx $$) || break
    kill -9 $pids 2>/dev/null || true
    sleep 0.1
  done
  for container in $(runc --root "$STATE/runc/k8s.io" list -q 2>/dev/null); do
    runc --root "$STATE/runc/k8s.io" delete --force "$container" || true
  done
  ip netns del "$NETNS"
  find /sys/fs/cgroup -depth -type d -path '*/kubepods*' -exec rmdir {} + 2>/dev/null || true
}

remove_state() {
  local task
  # containerd and its network plugins keep these outside any folder that can be configured.
  for task in "$STATE"/containerd/io.containerd.runtime.v2.task/k8s.io/*; do
    [[ ! -f $task/address ]] || rm -f "$(sed 's|^unix://||' "$task/address")" /var/lib/cni/results/*-"${task##*/}"-*
  done
  awk -v dir="$STATE/" 'index($2, dir) == 1 {print $2}' /proc/mounts | sort -r | xargs -r umount -l
  find /var/log/containers -lname "$STATE/*" -delete 2>/dev/null || true
  rm -rf "$STATE"
}
