// Package testenv is the environment that the packages of integration tests share.
//
// Each package calls Main, which starts a real API server, controller manager and scheduler, installs the chart, and
// plays the kubelet. Each test calls New or NewFlink, and gets a namespace and an operator of its own. The operator
// runs under the chart's roles.
package testenv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"

	h "stoker.dev/stoker/test/harness"
)

// Cluster is an administrator's access to the control plane that Main has started.
var Cluster *h.ControlPlane

// IsKubernetesAtLeast reports whether the control plane has that version of Kubernetes or a later one.
func IsKubernetesAtLeast(major, minor uint) bool {
	server := h.Must(discovery.NewDiscoveryClientForConfigOrDie(Cluster.Config).ServerVersion())
	return version.MustParseGeneric(server.GitVersion).AtLeast(version.MajorMinor(major, minor))
}

// binaryFolder is where Binary puts the command that it builds.
var binaryFolder string

// Main starts a control plane, runs a package's tests, checks the audit log, and returns the exit code.
func Main(m *testing.M) int {
	Cluster = h.Must(h.StartWithChart(h.Audited, withApacheAndStackable))
	if err := awaitApacheAndStackable(); err != nil {
		panic(errors.Join(err, Cluster.Stop()))
	}
	defer func() { _ = Cluster.Stop() }()

	ctx, stopNode := context.WithCancel(context.Background())
	defer stopNode()
	startNode(ctx)

	binaryFolder = h.Must(os.MkdirTemp("", "stoker-binary"))
	defer os.RemoveAll(binaryFolder)

	code := m.Run()

	if err := checkAuditLog(Cluster.Requests()); err != nil {
		fmt.Printf("FAIL: the audit log shows:\n%v\n", err)
		return 1
	}
	return code
}

// Binary returns the path of the stoker command. hack/test builds the command once for all packages, and names it in
// STOKER_TEST_BINARY. Without that variable, the first call builds the command.
var Binary = sync.OnceValue(func() string {
	if file := os.Getenv("STOKER_TEST_BINARY"); file != "" {
		return file
	}
	file := filepath.Join(binaryFolder, "stoker")
	h.Must(h.Run(context.Background(), nil, "", "go", "build", "-o", binaryFolder, h.Path("cmd", "...")))
	return file
})
