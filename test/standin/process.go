package standin

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/flink"
)

// Process is a JobManager that answers at a loopback address of its own, as one in a pod does.
type Process struct {
	*JobManager
	Address netip.Addr
	server  *http.Server
}

// Port is where every Process answers. It is free on all their addresses.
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

// Front gets each request before the JobManager does.
type Front func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Boot starts a process with the files of its pod's ConfigMap, and the application that they name. It uses ha if they ask for it.
func Boot(storage *Storage, files map[string]string, ha HA, front Front) *Process {
	host := lastHost.Add(1)
	p := &Process{JobManager: NewJobManager(storage), Address: netip.AddrFrom4([4]byte{127, 64, byte(host / 250 % 256), byte(host%250 + 1)})}
	if p.Options = optionsIn(files); p.Options["high-availability.type"] != "" {
		p.HA = ha
	}
	if id := p.Options["$internal.pipeline.job-id"]; id != "" {
		args := strings.FieldsFunc(p.Options["$internal.application.program-args"], func(r rune) bool { return r == ';' || r == ' ' })
		p.Start(Job{ID: id, Args: args, RestorePath: p.Options["execution.savepoint.path"], Options: p.Options})
	}
	listener := listen(netip.AddrPortFrom(p.Address, Port()).String())
	//nolint:gosec // Only the operator under test calls it.
	p.server = &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { front(w, r, p.JobManager) })}
	go func() { _ = p.server.Serve(listener) }()
	return p
}

// Kill ends the process, just after a checkpoint that nobody has heard of.
func (p *Process) Kill() {
	p.Die()
	p.Close()
}

// Close stops answering, and leaves the jobs as they are.
func (p *Process) Close() { _ = p.server.Close() }

func optionsIn(files map[string]string) map[string]string {
	options := map[string]string{}
	for line := range strings.Lines(files[flink.LegacyConfFile]) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		options[key] = value
	}
	var typed object
	_ = yaml.Unmarshal([]byte(files[flink.ConfFile]), &typed)
	for key, value := range typed {
		options[key] = strings.Trim(fmt.Sprint(value), "[]")
	}
	return options
}
