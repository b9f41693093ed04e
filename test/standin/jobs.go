package standin

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Job describes a job to run. Its first argument is its word, and these among the others say how it behaves.
type Job struct {
	ID   string
	Args []string
	// RestorePath is where it starts from, unless its HA data says otherwise.
	RestorePath string
	// Options are Flink's, of which it reads those of checkpoints.
	Options map[string]string
}

// The ways to behave.
const (
	// Throws has the main method throw.
	Throws = "throws"
	// Pends has the job wait for slots for ever.
	Pends = "pends"
	// FailsToStop has the job fail once its last savepoint is complete.
	FailsToStop = "fails-to-stop"
	// InMemory has the job keep its checkpoints in no file.
	InMemory = "in-memory"
	// IgnoresOverrides has the job take its default parallelism, whatever its vertex is given.
	IgnoresOverrides = "ignores-overrides"
)

type snapshot struct {
	id   int64
	path string
	time time.Time
	kind string
}

type job struct {
	Job
	state, failure string
	// running is when it last began to run, and requested what parallelism is to become.
	started, running       time.Time
	parallelism, requested int
	// hasGraph is false for a job that failed before it had one.
	hasGraph                       bool
	count, restarts                int
	lastID                         int64
	completed, savepoint, restored *snapshot
}

func (j *job) word() string { return strings.Join(j.Args[:min(len(j.Args), 1)], "") }

func (j *job) does(behaviour string) bool { return slices.Contains(j.Args, behaviour) }

func (j *job) isOver() bool { return j.state != "RUNNING" }

func (j *job) isCounting() bool { return !j.isOver() && !j.does(Pends) }

func (j *job) isPeriodic() bool { return j.Options["execution.checkpointing.interval"] != "" }

// HA is where a cluster's HA data is.
type HA interface {
	// Recover returns the arguments in a job's stored graph, and its newest checkpoint.
	Recover(job string) (args []string, checkpoint int64, path string)
	Submit(job string, args []string)
	Record(job string, checkpoint int64, path string)
	Forget(job string)
}

// Start runs a job as an application's main method does: one that throws leaves a failed job.
func (m *JobManager) Start(spec Job) {
	m.storage.mutex.Lock()
	defer m.storage.mutex.Unlock()
	m.start(spec)
}

func (m *JobManager) resultKey(j *Job) string {
	return j.Options["job-result-store.storage-path"] + "/" + j.ID
}

func (m *JobManager) start(spec Job) {
	j := &job{Job: spec, state: "RUNNING", started: time.Now()}
	if m.HA != nil {
		if m.storage.results[m.resultKey(&spec)] {
			return
		}
		args, id, path := m.HA.Recover(j.ID)
		if args != nil {
			j.Args = args
		}
		if id > 0 {
			j.RestorePath = path
		}
	}
	j.size()
	m.jobs = append(m.jobs, j)
	count, found := m.storage.files[j.RestorePath]
	switch {
	case j.does(Throws):
		m.end(j, "FAILED", mainFailure)
		return
	case j.RestorePath != "" && !found:
		m.end(j, "FAILED", "org.apache.flink.runtime.client.JobInitializationException: Could not start the JobMaster.\n"+
			"Caused by: java.io.FileNotFoundException: Cannot find checkpoint or savepoint file/directory '"+j.RestorePath+"'")
		return
	}
	if j.hasGraph, j.count = true, count; m.HA != nil {
		m.HA.Submit(j.ID, j.Args)
	}
	if found {
		_, _ = fmt.Sscan(j.RestorePath[strings.LastIndex(j.RestorePath, "-")+1:], &j.lastID)
		if j.restored = (&snapshot{j.lastID, j.RestorePath, time.Now(), ""}); m.HA != nil {
			m.HA.Record(j.ID, j.lastID, j.RestorePath)
		}
	}
	if j.isCounting() {
		m.storage.start(j, !found)
	}
}

const mainFailure = "org.apache.flink.client.program.ProgramInvocationException: The main method caused an error\n" +
	"Caused by: java.lang.IllegalStateException: this jar is broken"

func (m *JobManager) end(j *job, state, failure string) {
	if j.hasGraph && j.isCounting() {
		m.storage.running--
	}
	if j.state, j.failure = state, failure; m.HA != nil {
		m.storage.results[m.resultKey(&j.Job)] = true
		m.HA.Forget(j.ID)
	}
}

func (m *JobManager) checkpoint(j *job) *snapshot {
	j.count, j.lastID = j.count+1, j.lastID+1
	if j.completed != nil {
		delete(m.storage.files, j.completed.path)
	}
	j.completed = &snapshot{j.lastID, fmt.Sprintf("file:/checkpoints/%s/chk-%d", j.ID, j.lastID), time.Now(), "CHECKPOINT"}
	if j.does(InMemory) {
		j.completed.path = "<checkpoint-not-externally-addressable>"
	}
	if m.storage.files[j.completed.path], m.storage.committed = j.count, j.count; m.HA != nil {
		m.HA.Record(j.ID, j.lastID, j.completed.path)
	}
	return j.completed
}

func (m *JobManager) takeSavepoint(j *job, folder string) string {
	j.count, j.lastID = j.count+1, j.lastID+1
	m.storage.history.Savepoints++
	path := fmt.Sprintf("%s/savepoint-%.6s-%d", strings.Replace(folder, ":///", ":/", 1), j.ID, j.lastID)
	j.savepoint = &snapshot{j.lastID, path, time.Now(), "SAVEPOINT"}
	m.storage.files[j.savepoint.path] = j.count
	return j.savepoint.path
}

func (m *JobManager) eachRunning(change func(*job)) {
	m.storage.mutex.Lock()
	defer m.storage.mutex.Unlock()
	for _, j := range m.jobs {
		if !j.isOver() && !m.isDead {
			change(j)
		}
	}
}

// Checkpoint has each job that takes checkpoints take one.
func (m *JobManager) Checkpoint() {
	m.eachRunning(func(j *job) {
		if j.isCounting() && j.isPeriodic() {
			m.checkpoint(j)
		}
	})
}

// End ends each job in that state, as if by itself.
func (m *JobManager) End(state, failure string) {
	m.eachRunning(func(j *job) { m.end(j, state, failure) })
}

// Stop stops the job with a savepoint in that folder, and returns its path.
func (m *JobManager) Stop(folder string) (path string) {
	m.eachRunning(func(j *job) {
		path = m.takeSavepoint(j, folder)
		m.storage.committed, j.savepoint.kind = j.count, "SYNC_SAVEPOINT"
		m.end(j, "FINISHED", "")
	})
	return path
}

// Restart has each job count that many restarts.
func (m *JobManager) Restart(times int) { m.eachRunning(func(j *job) { j.restarts += times }) }

// Die stops the process, just after a checkpoint that nobody has heard of.
func (m *JobManager) Die() {
	m.Checkpoint()
	m.storage.mutex.Lock()
	defer m.storage.mutex.Unlock()
	for _, j := range m.jobs {
		if j.isCounting() && !m.isDead {
			m.storage.running--
		}
	}
	m.isDead = true
}
