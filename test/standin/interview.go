package standin

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/jobmanager"
	"stoker.dev/stoker/internal/lifecycle"
	h "stoker.dev/stoker/test/harness"
)

// Interview puts every request that Stoker makes to a session cluster, in the cases that its decisions tell apart.
type Interview struct {
	Manager *jobmanager.Client
	// Jar counts, under Args, and the main method of BrokenJar throws. Folder can take savepoints.
	Jar, BrokenJar []byte
	Args           []string
	Folder         string

	t          testing.TB
	transcript []string
}

func id(number int) string { return fmt.Sprintf("%032x", number) }

// note keeps of an error only what a decision depends on.
func (i *Interview) note(what string, answer any, err error) {
	i.transcript = append(i.transcript, fmt.Sprintf("%s: %v (failed: %v, for certain: %v)", what, answer, err != nil, jobmanager.IsDefinite(err)))
}

func (i *Interview) run(jar []byte, job, restorePath string, options map[string]string) error {
	uploaded := h.Must(i.Manager.Upload(i.t.Context(), bytes.NewReader(jar)))
	err := i.Manager.Run(i.t.Context(), uploaded, &flink.Run{JobID: job, Args: i.Args, SavepointPath: restorePath, Options: options})
	h.Check(i.t, i.Manager.DeleteJar(i.t.Context(), uploaded))
	return err
}

func (i *Interview) awaitState(job string, want v1beta1.JobState) {
	h.Eventually(i.t, func() error {
		jobs, err := i.Manager.Jobs(i.t.Context())
		for _, found := range jobs {
			if found.ID == job && found.State == want && found.Started > 0 {
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("%s is not %s among %v", job, want, jobs))
	})
}

// await notes how an operation ends, and returns its path.
func (i *Interview) await(what string, asked error, result func() (flink.Operation, error)) string {
	h.Check(i.t, asked)
	var operation flink.Operation
	h.Eventually(i.t, func() (err error) {
		if operation, err = result(); operation.State == flink.OperationPending {
			return errors.Join(err, errors.New(what+" is under way"))
		}
		return err
	})
	kind, _, _ := strings.Cut(path.Base(operation.Path), "-")
	i.note(what, fmt.Sprint(operation.State, " ", kind, " ", exceptionIn(operation.Failure)), nil)
	return operation.Path
}

func exceptionIn(trace string) string {
	class, _, _ := strings.Cut(lifecycle.RootCause(trace, nil), ":")
	return class
}

func (i *Interview) savepoint(what string, request flink.SavepointRequest) string {
	return i.await(what, i.Manager.Savepoint(i.t.Context(), &request), func() (flink.Operation, error) {
		return i.Manager.SavepointResult(i.t.Context(), request.JobID, request.TriggerID)
	})
}

func (i *Interview) awaitNewest(job, want string) {
	h.Eventually(i.t, func() error {
		found, err := i.Manager.Checkpoints(i.t.Context(), job)
		if err != nil || found.Newest == nil || found.Newest.Path != want || found.Newest.Time.Unix() <= 0 {
			return errors.Join(err, fmt.Errorf("the newest checkpoint in %+v is not %s", found, want))
		}
		return nil
	})
}

// Hold returns the answers.
func (i *Interview) Hold(t testing.TB) []string {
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
	i.note("the same run again", nil, i.run(i.Jar, id(1), "", retained))
	periodic, isRetained, err := m.Checkpointing(ctx, id(1))
	i.note("its checkpoints are periodic, and retained", []bool{periodic, isRetained}, err)
	restarts, err := m.Restarts(ctx, id(1))
	i.note("its restarts", restarts, err)
	unknown, err := m.SavepointResult(ctx, id(1), id(10))
	i.note("a trigger that is not known", unknown, err)

	first := i.savepoint("a savepoint", flink.SavepointRequest{JobID: id(1), TriggerID: id(10), Folder: i.Folder, Format: "NATIVE"})
	again := i.savepoint("the same trigger again", flink.SavepointRequest{JobID: id(1), TriggerID: id(10), Folder: i.Folder, Format: "NATIVE"})
	i.note("it is the same savepoint", first == again, nil)
	i.awaitNewest(id(1), i.await("a checkpoint", m.Checkpoint(ctx, id(1), id(11)), func() (flink.Operation, error) {
		return m.CheckpointResult(ctx, id(1), id(11))
	}))
	for _, what := range []string{"a disposal", "a disposal of nothing"} {
		request, err := m.Dispose(ctx, first)
		i.await(what, err, func() (flink.Operation, error) { return m.DisposalResult(ctx, request) })
	}
	i.savepoint("a stop that cannot write", flink.SavepointRequest{JobID: id(1), TriggerID: id(12), Folder: Unwritable, Stop: true})
	i.awaitState(id(1), v1beta1.FlinkRunning)
	last := i.savepoint("a stop", flink.SavepointRequest{JobID: id(1), TriggerID: id(13), Folder: i.Folder, Format: "CANONICAL", Stop: true})
	i.awaitState(id(1), v1beta1.FlinkFinished)
	i.awaitNewest(id(1), last)
	i.note("cancelling a job that has finished", nil, m.Cancel(ctx, id(1)))
	i.note("running a job that has finished", nil, i.run(i.Jar, id(1), "", retained))
	i.holdAfter(last, first)
	return i.transcript
}

func (i *Interview) holdAfter(savepoint, disposed string) {
	ctx, m := i.t.Context(), i.Manager
	i.note("a run from the savepoint", nil, i.run(i.Jar, id(2), savepoint, nil))
	i.awaitState(id(2), v1beta1.FlinkRunning)
	periodic, _, err := m.Checkpointing(ctx, id(2))
	i.note("its checkpoints are periodic", periodic, err)
	i.note("cancelling it", nil, m.Cancel(ctx, id(2)))
	i.awaitState(id(2), v1beta1.FlinkCanceled)
	i.awaitNewest(id(2), savepoint)

	// Whether the request fails too is a race within Flink.
	_ = i.run(i.Jar, id(3), disposed, nil)
	i.awaitState(id(3), v1beta1.FlinkFailed)
	checkpoints, err := m.Checkpoints(ctx, id(3))
	i.note("a job that could not restore has no checkpoint", err == nil && checkpoints.Newest == nil, err)
	trace, err := m.Failure(ctx, id(3))
	i.note("its failure", exceptionIn(trace), err)
}
