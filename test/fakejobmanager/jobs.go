package fakejobmanager

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Job describes a job to run. Its first argument is its name in the History. The other arguments may hold the
// constants below, which change how the job behaves.
type Job struct {
	ID   string
	Args []string
	// RestorePath is the snapshot to start from, unless the HA data has a checkpoint.
	RestorePath string
	// Options is the job's Flink configuration.
	Options map[string]string
}

// These program arguments change how a job behaves.
const (
	// Throws makes the main method throw.
	Throws = "throws"
	// StaysPending makes the job wait for slots for ever.
	StaysPending = "pends"
	// FailsToStop makes the job fail once its last savepoint is complete.
	FailsToStop = "fails-to-stop"
	// InMemory makes the job keep its checkpoints in no file.
	InMemory = "in-memory"
	// IgnoresOverrides makes the job take its default parallelism, whatever its vertex is given.
	IgnoresOverrides = "ignores-overrides"
)

// snapshot is a checkpoint or a savepoint.
type snapshot struct {
	id   int64
	path string
	time time.Time
	kind string
}

type job struct {
	Job
	state string
	// exceptions is its exception history, newest first.
	exceptions []object
	// started is when the job was submitted, and running when it last began to run.
	started, running time.Time
	// requested is the parallelism that the job takes once it has the slots.
	parallelism, requested int
	// hasGraph is false for a job that failed before it had an execution graph.
	hasGraph bool
	// count is the job's state. It grows by one with each snapshot.
	count    int
	restarts int
	// lastID is the ID of the newest checkpoint or savepoint.
	lastID int64
	// completed is the newest checkpoint, savepoint the newest savepoint, and restored what the job started from.
	completed, savepoint, restored *snapshot
}

// name returns the job's name in the History.
func (j *job) name() string {
	if len(j.Args) == 0 {
		return ""
	}
	return j.Args[0]
}

func (j *job) does(behavior string) bool { return slices.Contains(j.Args, behavior) }

// throw adds an exception to the job's exception history.
func (j *job) throw(stacktrace string) {
	// The offset keeps the timestamps of exceptions within one millisecond apart.
	timestamp := time.Now().UnixMilli() + int64(len(j.exceptions))
	j.exceptions = slices.Insert(j.exceptions, 0, object{"stacktrace": stacktrace, "timestamp": timestamp})
}

func (j *job) isOver() bool { return j.state != "RUNNING" }

// isProcessing reports whether the job's tasks run, and so whether it makes progress.
func (j *job) isProcessing() bool { return !j.isOver() && !j.does(StaysPending) }

// isPeriodic reports whether the job takes periodic checkpoints.
func (j *job) isPeriodic() bool { return j.Options["execution.checkpointing.interval"] != "" }

// HA stores a cluster's high-availability data.
type HA interface {
	// Recover returns the arguments in a job's stored graph, and its newest checkpoint.
	Recover(job string) (args []string, checkpoint int64, path string)
	// Jobs returns the ids of the jobs that have a stored graph.
	Jobs() []string
	// Submit stores a job's graph.
	Submit(job string, args []string)
	// Record stores a job's newest checkpoint.
	Record(job string, checkpoint int64, path string)
	// Forget removes a job's data.
	Forget(job string)
}

// Start runs a job as an application's main method does. A main method that throws leaves a failed job.
func (m *JobManager) Start(spec Job) {
	m.storage.mutex.Lock()
	defer m.storage.mutex.Unlock()
	m.start(spec)
}

// resultKey returns the job's key in the job result store, which keeps a job that has ended from running again.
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

	j.hasGraph = true
	j.count = count
	if m.HA != nil {
		m.HA.Submit(j.ID, j.Args)
	}
	if found {
		_, _ = fmt.Sscan(j.RestorePath[strings.LastIndex(j.RestorePath, "-")+1:], &j.lastID)
		j.restored = &snapshot{id: j.lastID, path: j.RestorePath, time: time.Now()}
		if m.HA != nil {
			m.HA.Record(j.ID, j.lastID, j.RestorePath)
		}
	}
	if j.isProcessing() {
		m.storage.start(j, !found)
	}
}

const mainFailure = "org.apache.flink.client.program.ProgramInvocationException: The main method caused an error\n" +
	"Caused by: java.lang.IllegalStateException: this jar is broken"

func (m *JobManager) end(j *job, state, failure string) {
	if j.hasGraph && j.isProcessing() {
		m.storage.running--
	}
	if failure != "" {
		j.throw(failure)
	}
	j.state = state
	if m.HA != nil {
		m.storage.results[m.resultKey(&j.Job)] = true
		m.HA.Forget(j.ID)
	}
}

// checkpoint takes a checkpoint, which replaces the previous one and commits the job's count.
func (m *JobManager) checkpoint(j *job) *snapshot {
	j.count++
	j.lastID++
	if j.completed != nil {
		delete(m.storage.files, j.completed.path)
	}
	folder := cmp.Or(j.Options["state.checkpoints.dir"], "file:/checkpoints")
	path := fmt.Sprintf("%s/%s/chk-%d", folder, j.ID, j.lastID)
	j.completed = &snapshot{id: j.lastID, path: path, time: time.Now(), kind: "CHECKPOINT"}
	if j.does(InMemory) {
		j.completed.path = "<checkpoint-not-externally-addressable>"
	}
	m.storage.files[j.completed.path] = j.count
	m.storage.committed = j.count
	if m.HA != nil {
		m.HA.Record(j.ID, j.lastID, j.completed.path)
	}
	return j.completed
}

// takeSavepoint takes a savepoint, which commits nothing, and returns its path.
func (m *JobManager) takeSavepoint(j *job, folder string) string {
	j.count++
	j.lastID++
	m.storage.history.Savepoints++
	path := fmt.Sprintf("%s/savepoint-%.6s-%d", strings.Replace(folder, ":///", ":/", 1), j.ID, j.lastID)
	j.savepoint = &snapshot{id: j.lastID, path: path, time: time.Now(), kind: "SAVEPOINT"}
	m.storage.files[j.savepoint.path] = j.count
	return j.savepoint.path
}

// commitStopSavepoint marks the newest savepoint as that of a stop, which commits the job's count.
func (m *JobManager) commitStopSavepoint(j *job) {
	m.storage.committed = j.count
	j.savepoint.kind = "SYNC_SAVEPOINT"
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

// Checkpoint makes each running job with periodic checkpoints take one.
func (m *JobManager) Checkpoint() {
	m.eachRunning(func(j *job) {
		if j.isProcessing() && j.isPeriodic() {
			m.checkpoint(j)
		}
	})
}

// End ends each running job in that state, as if the job had ended by itself.
func (m *JobManager) End(state, failure string) {
	m.eachRunning(func(j *job) { m.end(j, state, failure) })
}

// Stop stops the job with a savepoint in that folder, and returns its path.
func (m *JobManager) Stop(folder string) (path string) {
	m.eachRunning(func(j *job) {
		path = m.takeSavepoint(j, folder)
		m.commitStopSavepoint(j)
		m.end(j, "FINISHED", "")
	})
	return path
}

// Restart adds to each running job's number of restarts.
func (m *JobManager) Restart(times int) { m.eachRunning(func(j *job) { j.restarts += times }) }

// RestartAfter restarts each running job once, after an exception with that stack trace.
func (m *JobManager) RestartAfter(stacktrace string) {
	m.eachRunning(func(j *job) {
		j.restarts++
		j.throw(stacktrace)
	})
}

// Crash stops the JobManager just after a checkpoint that no client has seen.
func (m *JobManager) Crash() {
	m.Checkpoint()
	m.storage.mutex.Lock()
	defer m.storage.mutex.Unlock()
	for _, j := range m.jobs {
		if j.isProcessing() && !m.isDead {
			m.storage.running--
		}
	}
	m.isDead = true
}
