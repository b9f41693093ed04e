package fakejobmanager

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose/joblog"
	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/internal/flink/restapi"
	h "stoker.dev/stoker/test/harness"
)

// ConformanceSuite sends a session cluster every request that Stoker makes, in all the cases that Stoker's decisions
// tell apart. The end-to-end tests run it against the fake and against real Flink, and compare the transcripts.
type ConformanceSuite struct {
	Manager *jobmanager.Client
	// Jar holds a job that runs with Args. The main method of BrokenJar throws.
	Jar, BrokenJar []byte
	Args           []string
	// Folder is where savepoints can be written.
	Folder string

	t          testing.TB
	transcript []string
}

// id returns a Flink job ID or trigger ID with that number.
func id(number int) string { return fmt.Sprintf("%032x", number) }

// note adds an answer to the transcript. Of an error it keeps only what Stoker's decisions depend on.
func (i *ConformanceSuite) note(what string, answer any, err error) {
	i.transcript = append(
		i.transcript,
		fmt.Sprintf("%s: %v (failed: %v, for certain: %v)", what, answer, err != nil, jobmanager.HadNoEffect(err)),
	)
}

// run uploads a jar, runs it, and deletes it again.
func (i *ConformanceSuite) run(jar []byte, job, restorePath string, options map[string]string) error {
	uploaded := h.Must(i.Manager.UploadJar(i.t.Context(), bytes.NewReader(jar)))
	err := i.Manager.RunJar(
		i.t.Context(),
		uploaded,
		&restapi.RunJarRequest{JobID: job, Args: i.Args, SavepointPath: restorePath, Options: options},
	)
	h.Check(i.t, i.Manager.DeleteJar(i.t.Context(), uploaded))
	return err
}

func (i *ConformanceSuite) awaitState(job string, want v1beta1.JobState) {
	h.Eventually(i.t, func() error {
		jobs, err := i.Manager.Jobs(i.t.Context())
		for _, found := range jobs {
			if found.ID == job && found.State == want && found.StartTimeMillis > 0 {
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("%s is not %s among %v", job, want, jobs))
	})
}

// await waits for an asynchronous operation, adds its result to the transcript, and returns its path. triggerErr is the
// error of the request that has triggered the operation.
func (i *ConformanceSuite) await(what string, triggerErr error, result func() (restapi.Operation, error)) string {
	h.Check(i.t, triggerErr)
	var operation restapi.Operation
	h.Eventually(i.t, func() (err error) {
		if operation, err = result(); operation.State == restapi.OperationPending {
			return errors.Join(err, errors.New(what+" is under way"))
		}
		return err
	})
	kind, _, _ := strings.Cut(path.Base(operation.Path), "-")
	i.note(what, fmt.Sprint(operation.State, " ", kind, " ", exceptionIn(operation.Failure)), nil)
	return operation.Path
}

// exceptionIn returns the class of the root cause in a stack trace.
func exceptionIn(stackTrace string) string {
	if trace := joblog.ParseStackTrace(stackTrace); trace != nil {
		return trace.Root.Class
	}
	class, _, _ := strings.Cut(stackTrace, ":")
	return class
}

func (i *ConformanceSuite) savepoint(what string, request restapi.SnapshotRequest) string {
	return i.await(what, i.Manager.TriggerSavepoint(i.t.Context(), &request), func() (restapi.Operation, error) {
		return i.Manager.SavepointResult(i.t.Context(), request.JobID, request.TriggerID)
	})
}

// awaitNewest waits until a job's newest checkpoint or savepoint has that path.
func (i *ConformanceSuite) awaitNewest(job, want string) {
	h.Eventually(i.t, func() error {
		found, err := i.Manager.Checkpoints(i.t.Context(), job)
		if err != nil || found.Newest == nil || found.Newest.Path != want || found.Newest.Time.Unix() <= 0 {
			return errors.Join(err, fmt.Errorf("the newest checkpoint in %+v is not %s", found, want))
		}
		return nil
	})
}

// Run sends the requests, and returns the transcript of the answers.
func (i *ConformanceSuite) Run(t testing.TB) []string {
	i.t = t
	ctx, m := t.Context(), i.Manager
	retained := map[string]string{
		"execution.checkpointing.interval": "1 h", "execution.checkpointing.min-pause": "1 h",
		"execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION",
	}
	overview, err := m.Overview(ctx)
	i.note("the overview has a version and a revision", overview.Version != "" && overview.Revision != "", err)
	i.note("cancelling a job that is not known", nil, m.Cancel(ctx, id(99)))
	err = i.run(i.BrokenJar, id(1), "", nil)
	i.note("a main method that throws", exceptionIn(fmt.Sprint(err)), err)

	i.note("a run", nil, i.run(i.Jar, id(1), "", retained))
	i.awaitState(id(1), v1beta1.FlinkRunning)
	for _, job := range []string{id(1), id(99)} {
		found, err := m.Job(ctx, job)
		i.note(
			"the job "+job+" by its id",
			found != nil && found.ID == job && found.State == v1beta1.FlinkRunning && found.StartTimeMillis > 0, err,
		)
	}
	i.note("the same run again", nil, i.run(i.Jar, id(1), "", retained))
	periodic, isRetained, err := m.CheckpointSettings(ctx, id(1))
	i.note("its checkpoints are periodic, and retained", []bool{periodic, isRetained}, err)
	restarts, err := m.Restarts(ctx, id(1))
	i.note("its restarts", restarts, err)
	unknown, err := m.SavepointResult(ctx, id(1), id(10))
	i.note("a trigger that is not known", unknown, err)

	first := i.savepoint(
		"a savepoint", restapi.SnapshotRequest{JobID: id(1), TriggerID: id(10), Directory: i.Folder, Format: "NATIVE"},
	)
	again := i.savepoint(
		"the same trigger again",
		restapi.SnapshotRequest{JobID: id(1), TriggerID: id(10), Directory: i.Folder, Format: "NATIVE"},
	)
	i.note("it is the same savepoint", first == again, nil)
	i.awaitNewest(
		id(1),
		i.await("a checkpoint", m.TriggerCheckpoint(ctx, id(1), id(11)), func() (restapi.Operation, error) {
			return m.CheckpointResult(ctx, id(1), id(11))
		}),
	)
	for _, what := range []string{"a disposal", "a disposal of nothing"} {
		request, err := m.DisposeSavepoint(ctx, first)
		i.await(what, err, func() (restapi.Operation, error) { return m.DisposalResult(ctx, request) })
	}
	i.savepoint(
		"a stop that cannot write",
		restapi.SnapshotRequest{JobID: id(1), TriggerID: id(12), Directory: Unwritable, Stop: true},
	)
	i.awaitState(id(1), v1beta1.FlinkRunning)
	last := i.savepoint(
		"a stop",
		restapi.SnapshotRequest{JobID: id(1), TriggerID: id(13), Directory: i.Folder, Format: "CANONICAL", Stop: true},
	)
	i.awaitState(id(1), v1beta1.FlinkFinished)
	i.awaitNewest(id(1), last)
	i.note("cancelling a job that has finished", nil, m.Cancel(ctx, id(1)))
	i.note("running a job that has finished", nil, i.run(i.Jar, id(1), "", retained))
	i.testRestores(last, first)
	return i.transcript
}

// testRestores runs one job from a savepoint, and another from a savepoint that has been disposed of.
func (i *ConformanceSuite) testRestores(savepoint, disposed string) {
	ctx, m := i.t.Context(), i.Manager
	i.note("a run from the savepoint", nil, i.run(i.Jar, id(2), savepoint, nil))
	i.awaitState(id(2), v1beta1.FlinkRunning)
	periodic, _, err := m.CheckpointSettings(ctx, id(2))
	i.note("its checkpoints are periodic", periodic, err)
	i.note("cancelling it", nil, m.Cancel(ctx, id(2)))
	i.awaitState(id(2), v1beta1.FlinkCanceled)
	i.awaitNewest(id(2), savepoint)

	// Whether the request fails too is a race within Flink.
	_ = i.run(i.Jar, id(3), disposed, nil)
	i.awaitState(id(3), v1beta1.FlinkFailed)
	checkpoints, err := m.Checkpoints(ctx, id(3))
	i.note("a job that could not restore has no checkpoint", err == nil && checkpoints.Newest == nil, err)
	exceptions := h.Must(m.Exceptions(ctx, id(3), 1))
	i.note(
		"its failure, which has a time", fmt.Sprint(exceptionIn(exceptions[0].Stacktrace), exceptions[0].Timestamp > 0),
		nil,
	)
}
