//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"
	"time"

	h "stoker.dev/stoker/test/harness"
)

// timedCommands are the commands that read or change a cluster. The job "wide" is in the current namespace.
var timedCommands = []string{
	"status", "status -A", "status -A -o json", "status wide", "why wide", "__complete why w", "report wide", "report -A",
	"check", "suspend wide --wait=false",
}

// BenchmarkCommands times the commands and the local console with one small job, and again with many jobs and one that
// has many executors.
func BenchmarkCommands(b *testing.B) {
	small, large := timeCommands(b, 0, 1), timeCommands(b, scaled(2000), scaled(2000))
	fmt.Print("\n| Command | One job | Many jobs |\n|---|--:|--:|\n")
	for i := range small {
		fmt.Printf("| `%s` | %.2f s | %.2f s |\n", small[i].command, small[i].seconds, large[i].seconds)
	}
}

type commandTime struct {
	command string
	seconds float64
}

func timeCommands(b *testing.B, otherJobs, executors int) (times []commandTime) {
	measure := func(command string, run func()) {
		began := time.Now()
		run()
		times = append(times, commandTime{command, time.Since(began).Seconds()})
	}
	withEnvironment(b, func(s *environment) {
		o := s.startOperator()
		o.populate(otherJobs)
		o.runWideJob(otherJobs, executors)
		o.awaitIdle()

		measure("kubectl get sparkapplications -A", func() { h.Must(s.Kubectl("", "get", "sparkapplications", "-A")) })
		measure("kubectl get pods -A", func() { h.Must(s.Kubectl("", "get", "pods", "-A")) })
		user := &h.User{T: b, Binary: binary, Kubeconfig: s.Kubeconfig, Namespace: s.namespace}
		var console *h.Command
		measure("stoker console -A, to its first list", func() {
			console = user.Start("", "console -A")
			url := console.AwaitURL()
			s.await("the console's list", 50*time.Millisecond, func() bool {
				_, err := s.timePage(http.DefaultClient, http.MethodGet, url, nil)
				return err == nil
			})
		})
		h.Check(b, console.Process.Signal(syscall.SIGINT))
		for _, command := range timedCommands {
			measure("stoker "+command, func() { user.Succeeds(command) })
		}
	})
	return times
}

// runWideJob starts the job "wide" beside the jobs of populate, and returns once its status shows its executors.
func (o *operator) runWideJob(otherJobs, executors int) {
	h.Check(o, o.Create(o.ctx, h.RawJob(o.namespace, "wide", spec, fmt.Sprintf("executor: {instances: %d}", executors))))
	o.awaitRunning(otherJobs + 1)
	_, executor, err := o.driver(o.namespace, "wide")
	h.Check(o, err)
	o.forEach(executors, clients, func(number int) error { return o.Create(o.ctx, executor(number+1)) })
	o.awaitExecutors(otherJobs*executorsEach + executors)
}
