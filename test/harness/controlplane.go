package harness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// ControlPlane is a real etcd, API server, controller manager and scheduler on loopback. It has no node, and
// needs no root.
type ControlPlane struct {
	*Cluster
	// Prepare, if an option has set it, installs further kinds before the controllers start.
	Prepare     func(*ControlPlane) error
	environment *envtest.Environment
	folder      string
	processes   []*exec.Cmd
}

// Audited is an option of StartControlPlane that makes the API server keep the audit log that Requests reads.
func Audited(p *ControlPlane) {
	policy := filepath.Join(p.folder, "audit-policy.json")
	if err := os.WriteFile(policy, []byte(auditPolicy), 0o600); err != nil {
		panic(err)
	}
	p.environment.ControlPlane.GetAPIServer().Configure().
		Set(
			"audit-policy-file", policy,
		).Set("audit-log-path", filepath.Join(p.folder, "audit.jsonl")).Set("audit-log-maxsize", "10000")
}

// Restartable is an option of StartControlPlane that prepares for RestartAPIServer: the API server's certificates
// outlive its process, and it does not wait for watches to end when it stops.
func Restartable(p *ControlPlane) {
	server := p.environment.ControlPlane.GetAPIServer()
	server.CertDir = Must(os.MkdirTemp(p.folder, "certificates"))
	server.Configure().Set("shutdown-send-retry-after", "true")
}

// RestartAPIServer stops the API server, starts it again, and returns once it answers.
func (p *ControlPlane) RestartAPIServer() error {
	server := p.environment.ControlPlane.GetAPIServer()
	return errors.Join(server.Stop(), server.Start())
}

// Requests returns the requests that ServiceAccounts have made so far.
func (p *ControlPlane) Requests() []AuditRequest {
	return ReadAudit(filepath.Join(p.folder, "audit.jsonl"))
}

// StartControlPlane starts etcd and the API server. The caller must call Stop.
func StartControlPlane(options ...func(*ControlPlane)) (*ControlPlane, error) {
	plane := &ControlPlane{
		folder: Must(os.MkdirTemp("", "stoker-control-plane")),
		environment: &envtest.Environment{
			BinaryAssetsDirectory: ToolPath("bin"), UseExistingCluster: new(false),
			ControlPlaneStartTimeout: WaitTimeout, ControlPlaneStopTimeout: WaitTimeout,
		},
	}
	plane.environment.ControlPlane.GetAPIServer().Configure().
		Disable("disable-admission-plugins").
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("service-cluster-ip-range", "10.96.0.0/16").
		Set("advertise-address", "10.0.0.1").
		Set("endpoint-reconciler-type", "none")
	plane.environment.ControlPlane.GetAPIServer().Path = kubernetesProgram("kube-apiserver")
	plane.enableAggregation()
	for _, option := range options {
		option(plane)
	}
	if _, err := plane.environment.Start(); err != nil {
		return nil, fmt.Errorf("starting the API server: %w", err)
	}
	kubeconfig := filepath.Join(plane.folder, "kubeconfig")
	if err := os.WriteFile(kubeconfig, plane.environment.KubeConfig, 0o600); err != nil {
		return nil, errors.Join(err, plane.Stop())
	}
	plane.Cluster = Connect(kubeconfig)
	if err := plane.addSubmitter(); err != nil {
		return nil, errors.Join(err, plane.Stop())
	}
	return plane, nil
}

// enableAggregation gives the API server the client certificate with which it calls aggregated APIs.
func (p *ControlPlane) enableAggregation() {
	const name = "front-proxy-client"
	_, files := MutualTLS(name)
	arguments := p.environment.ControlPlane.GetAPIServer().Configure().
		Set("requestheader-allowed-names", name).
		Set("requestheader-username-headers", "X-Remote-User").
		Set("requestheader-group-headers", "X-Remote-Group").
		Set("requestheader-extra-headers-prefix", "X-Remote-Extra-")
	for flag, key := range map[string]string{
		"requestheader-client-ca-file": "ca.crt", "proxy-client-cert-file": "tls.crt", "proxy-client-key-file": "tls.key",
	} {
		file := filepath.Join(p.folder, "front-proxy-"+key)
		if err := os.WriteFile(file, files[key], 0o600); err != nil {
			panic(err)
		}
		arguments.Set(flag, file)
	}
}

// RouteHistory makes the API server look for a release's Stoker server at a loopback address.
func (p *ControlPlane) RouteHistory(release, address string) error {
	_, port, _ := net.SplitHostPort(address)
	_, serviceErr := p.Kubectl("", "patch", "service", release+"-server", "--namespace", release, "--type=merge",
		"--patch",
		JSON("spec: {type: ExternalName, externalName: localhost, clusterIP: null, clusterIPs: null, ipFamilies: null}"))
	_, apiErr := p.Kubectl("", "patch", "apiservice", "v1.history.stoker.dev", "--type=merge", "--patch",
		JSON("spec: {service: {port: "+port+"}}"))
	return errors.Join(serviceErr, apiErr)
}

// addSubmitter writes a kubeconfig with a token for the clients of Spark and Flink, which cannot read the
// administrator's elliptic-curve key.
func (p *ControlPlane) addSubmitter() error {
	if err := Await(func() error {
		_, err := p.Kubectl("", "create", "serviceaccount", "submitter", "--namespace", "default")
		return err
	}); err != nil {
		return err
	}
	_, err := p.Kubectl(
		"", "create", "clusterrolebinding", "submitter", "--clusterrole=cluster-admin",
		"--serviceaccount=default:submitter",
	)
	if err != nil {
		return err
	}
	return WriteKubeconfig(p.ConfigFor("default", "submitter"), filepath.Join(p.folder, "submitter"))
}

// StartControllers starts the controller manager and the scheduler. The garbage collector looks for new kinds only
// twice a minute, so it is quickest to install the chart first.
func (p *ControlPlane) StartControllers() error {
	for program, args := range map[string][]string{
		// With no kubelet to send heartbeats, the node lifecycle controller would evict every pod.
		"kube-controller-manager": {
			"--kube-api-qps=200", "--kube-api-burst=200",
			// The last only checks a policy's types, at seconds of CPU for each install. The sandbox runs it.
			"--controllers=*,-node-lifecycle-controller,-validatingadmissionpolicy-status-controller",
		},
		"kube-scheduler": nil,
	} {
		args = append(args, "--kubeconfig", p.Kubeconfig, "--leader-elect=false", "--secure-port=0")
		process := exec.CommandContext(context.Background(), kubernetesProgram(program), args...)
		if err := process.Start(); err != nil {
			return fmt.Errorf("starting %s: %w", program, err)
		}
		p.processes = append(p.processes, process)
	}
	return nil
}

// InstallChart installs or upgrades a release, without the webhook unless the arguments enable it. No Service's
// address leads anywhere here, so a caller that enables the webhook must route it to loopback before a job is
// applied.
func (p *ControlPlane) InstallChart(release string, args ...string) error {
	return p.Cluster.InstallChart(release, append([]string{"--set", "webhook.enabled=false"}, args...)...)
}

// StartWithChart starts a whole control plane with the chart installed as the release "stoker". No pod of the chart
// runs: a test starts the operator itself, under the chart's ServiceAccount.
func StartWithChart(options ...func(*ControlPlane)) (*ControlPlane, error) {
	plane, err := StartControlPlane(options...)
	if err != nil {
		return nil, err
	}
	if err := plane.installAndStartControllers(); err != nil {
		return nil, errors.Join(err, plane.Stop())
	}
	return plane, nil
}

func (p *ControlPlane) installAndStartControllers() error {
	if err := p.InstallChart("stoker"); err != nil {
		return err
	}
	if p.Prepare != nil {
		if err := p.Prepare(p); err != nil {
			return err
		}
	}
	if _, err := p.Kubectl("", "wait", "--for=condition=Established", "crd", "--all"); err != nil {
		return err
	}
	return errors.Join(p.StartControllers(), p.AwaitCRD("stoker"))
}

// Stop stops all the control plane's programs, and removes its files.
func (p *ControlPlane) Stop() error {
	for _, process := range p.processes {
		_ = process.Process.Kill()
		_ = process.Wait()
	}
	return errors.Join(p.environment.Stop(), os.RemoveAll(p.folder))
}

// kubernetesProgram returns the path of a program of the control plane. STOKER_TEST_KUBERNETES chooses another
// cached release of Kubernetes than the usual one.
func kubernetesProgram(name string) string {
	if version := os.Getenv("STOKER_TEST_KUBERNETES"); version != "" {
		return ToolPath("kubernetes-"+version, "bin", name)
	}
	return ToolPath("bin", name)
}
