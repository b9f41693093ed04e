package fakejobmanager

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

// Process is a JobManager that answers at a loopback address of its own, as one in a pod does.
type Process struct {
	*JobManager
	Address netip.Addr
	server  *http.Server
}

// Port returns the port at which every Process answers. The port is free on all their addresses.
var Port = sync.OnceValue(func() uint16 {
	listener := listen("127.0.0.1:0")
	defer listener.Close()
	return netip.MustParseAddrPort(listener.Addr().String()).Port()
})

var lastHost atomic.Uint32

func listen(address string) net.Listener {
	listener, err := (&net.ListenConfig{}).Listen(context.Background(), "tcp", address)
	if err != nil {
		panic(err)
	}
	return listener
}

// Middleware is a handler that gets each request before the JobManager does.
type Middleware func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Boot starts a Process with the files of its pod's ConfigMap, and runs the application that they name, if any. The
// Process uses ha if its configuration asks for Kubernetes HA.
func Boot(storage *Storage, files map[string]string, ha HA, front Middleware, commandLine ...string) *Process {
	host := lastHost.Add(1)
	address := netip.AddrFrom4([4]byte{127, 64, byte(host / 250 % 256), byte(host%250 + 1)})
	p := &Process{JobManager: NewJobManager(storage), Address: address}
	p.Options = optionsIn(files)
	if p.Options["high-availability.type"] == "kubernetes" {
		p.HA = ha
	}
	if id := p.Options["$internal.pipeline.job-id"]; id != "" {
		args := strings.FieldsFunc(
			p.Options["$internal.application.program-args"], func(r rune) bool { return r == ';' || r == ' ' },
		)
		job := Job{ID: id, Args: args, RestorePath: p.Options["execution.savepoint.path"], Options: p.Options}
		if len(commandLine) > 0 && commandLine[0] == "standalone-job" {
			job.RestorePath, job.Args = readStandaloneArgs(commandLine[1:])
		}
		p.Start(job)
	}
	if p.HA != nil && p.Options["$internal.pipeline.job-id"] == "" {
		p.recoverSessionJobs()
	}
	listener := listen(netip.AddrPortFrom(p.Address, Port()).String())
	//nolint:gosec // Only the operator under test calls it.
	p.server = &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { front(w, r, p.JobManager) }),
	}
	go func() { _ = p.server.Serve(listener) }()
	return p
}

// recoverSessionJobs starts the jobs in a session cluster's HA data, each with checkpoints.
func (p *Process) recoverSessionJobs() {
	options := maps.Clone(p.Options)
	options["execution.checkpointing.interval"] = "1 s"
	options["execution.checkpointing.externalized-checkpoint-retention"] = "RETAIN_ON_CANCELLATION"
	for _, id := range p.HA.Jobs() {
		p.Start(Job{ID: id, Options: options})
	}
}

// Kill ends the process just after a checkpoint that no client has seen.
func (p *Process) Kill() {
	p.Crash()
	p.Close()
}

// Close stops answering, and leaves the jobs as they are.
func (p *Process) Close() { _ = p.server.Close() }

// optionsIn reads the Flink configuration from the files of a ConfigMap, in either format.
func optionsIn(files map[string]string) map[string]string {
	options := map[string]string{}
	for line := range strings.Lines(files[flinkconfig.FlatFile]) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		options[key] = value
	}
	var typed object
	_ = yaml.Unmarshal([]byte(files[flinkconfig.YAMLFile]), &typed)
	for key, value := range typed {
		options[key] = strings.Trim(fmt.Sprint(value), "[]")
	}
	return options
}

// readStandaloneArgs reads the command line of a standalone JobManager, which ignores the restore path and the
// arguments in the configuration.
func readStandaloneArgs(args []string) (restorePath string, programArgs []string) {
	for len(args) > 0 {
		switch args[0] {
		case "--allowNonRestoredState":
			args = args[1:]
		case "--fromSavepoint":
			restorePath, args = args[1], args[2:]
		case "--job-classname", "-D":
			args = args[2:]
		default:
			return restorePath, args
		}
	}
	return restorePath, nil
}
