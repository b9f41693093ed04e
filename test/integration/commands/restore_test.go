//go:build integration

package commands_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

const haTurnedOff = "flinkConfiguration: {high-availability.type: none}"

// loseJobManagerAndState deletes the JobManager, and waits until a person must restore the job. It returns the job's
// checkpoint directory, and the name of the checkpoint that the fake JobManager takes as it dies, which Stoker
// never sees.
func loseJobManagerAndState(env *testenv.FlinkEnv) (directory, checkpoint string) {
	env.T.Helper()
	env.Delete(&env.JobManagerPods()[0])
	record := env.Count.AwaitReason(reasons.StateUnknown).Lifecycle
	return record.Restore.CheckpointDirectory, fmt.Sprint("chk-", record.Checkpoint.ID+1)
}

// finishListingPod plays the kubelet for the pod that `stoker restore` creates.
func finishListingPod(env *testenv.FlinkEnv, log string, exitCode int32) *corev1.Pod {
	env.T.Helper()
	var pods corev1.PodList
	env.AwaitThat("the pod that lists the directory", func() bool {
		env.List(&pods, client.MatchingLabels{"app.kubernetes.io/name": "stoker-restore"})
		return len(pods.Items) == 1
	})
	pod := &pods.Items[0]
	testenv.SetLog(pod, log)
	env.UpdatePodStatus(pod, func(p *corev1.Pod) { h.Terminate(p, exitCode, "list") })
	env.AwaitGone(pod)
	return pod
}

func TestRestoreLatestSearchesAVolumeFromAPod(t *testing.T) {
	env := testenv.NewFlink(t)
	user := env.User()
	env.RunApplication(haTurnedOff, `{flinkConfiguration: {state.checkpoints.dir: "file:///state"}, podTemplate: {spec: {
  volumes: [{name: state, hostPath: {path: /mnt/state}}],
		containers: [{name: flink-main-container, volumeMounts: [{name: state, mountPath: /state}]}]}}}`)
	user.Fails("restore count --latest", "nothing was changed", "is running")
	directory, checkpoint := loseJobManagerAndState(env)
	user.AwaitCause("count", "StateUnknown", directory, "stoker restore count")

	command := user.Start("", "restore count --latest")
	pod := finishListingPod(env, "sh: cd: can't cd to /state\n", 2)
	command.ExpectExit(1, "nothing was changed", "can't cd", directory, "highest chk-N", "--from PATH")
	h.ExpectPhrases(t, directory, pod.Spec.Containers[0].Args[0])
	h.Expect(t, "the volume", pod.Spec.Volumes[0].HostPath.Path, "/mnt/state")
	userWhoMay(env.Env, "get", "flinkdeployments").Fails(
		"restore count --latest", "cannot create resource", directory, "--from PATH",
	)
	h.Expect(t, "the spec's generation", env.Count.Read().Generation, 1)

	command = user.Start("", "restore count --latest")
	finishListingPod(env, "complete 2026-01-01 12:00:00.000000000 +0000|"+checkpoint+"\nend of listing\n", 0)
	command.ExpectExit(0, "patched count to start from "+directory+"/"+checkpoint, "Running")
	env.ExpectStarts("first empty, first", 0)
}

func TestRestoreLatestSearchesS3(t *testing.T) {
	env := testenv.NewFlink(t)
	var newest atomic.Pointer[string]
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := strings.TrimSuffix(r.FormValue("prefix"), "chk-") + *newest.Load() + "/_metadata"
		fmt.Fprintf(w, "<ListBucketResult><Contents><Key>%s</Key><Size>1</Size></Contents></ListBucketResult>", key)
	}))
	t.Cleanup(store.Close)
	env.RunApplication(
		haTurnedOff,
		fmt.Sprintf("flinkConfiguration: {s3.endpoint: %q, s3.access-key: job, s3.secret-key: secret}", store.URL),
	)
	directory, checkpoint := loseJobManagerAndState(env)
	newest.Store(&checkpoint)
	env.User().Succeeds(
		"restore count --latest --dry-run", "initialSavepointPath: "+directory+"/"+checkpoint,
		"savepointRedeployNonce: 1",
	)
	h.Expect(t, "the spec's generation", env.Count.Read().Generation, 1)
	env.User().Succeeds("restore count --latest", "Running")
	env.ExpectStarts("first empty, first", 0)
}

func TestRestoreOfARunningOrSuspendedJob(t *testing.T) {
	env := testenv.NewFlink(t)
	user := env.User()
	store := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(store.Close)
	env.RunApplication(
		fmt.Sprintf("flinkConfiguration: {s3.endpoint: %q, s3.access-key: job, s3.secret-key: secret}", store.URL),
	)
	path := strings.TrimSpace(user.Succeeds("savepoint count"))
	user.Start("", "restore count --from "+path).ExpectExit(1, "will repeat the output", "pass --yes")
	h.Expect(t, "the spec's generation", env.Count.Read().Generation, 1)
	user.Succeeds("restore count --yes --from '"+path+"/_metadata'", "Running")
	h.Expect(t, "the restore path", env.Count.AwaitRunning(2).Lifecycle.Restore.Path, path)

	user.Succeeds("suspend count")
	user.Succeeds("restore count --from "+path, "is not the job's newest state", "stays suspended", "Suspended")
	user.Succeeds("restore count --empty", "with no state", "stays suspended")
	user.Succeeds("resume count")
	h.Expect(t, "the source of the state", env.Count.AwaitRunning(3).Lifecycle.Restore.From, v1beta1.FromEmpty)
	h.Expect(t, "the upgrade mode", env.Count.Read().Spec.Job.UpgradeMode, v1beta1.UpgradeSavepoint)

	lastJob := env.Count.Read().Status.JobStatus.JobID
	user.Start("", "restore count --yes --from s3://savepoints/mistyped").ExpectExit(
		1, "finds no complete checkpoint or savepoint at s3://savepoints/mistyped",
	)
	// The search looks where the state was before that path was tried.
	user.Fails("restore count --latest", "listing s3://checkpoints/"+lastJob)
	user.Succeeds("restore count --from "+path, "Running")

	env.Count.Edit("{flinkVersion: v1_13}")
	user.Start("", "restore count --yes --from "+path).ExpectExit(1, "(InvalidEdit)")
}

func TestRestoreDoesNotRaceSelfHeal(t *testing.T) {
	env := testenv.NewFlink(t)
	user := env.User()
	env.RunApplication()
	env.Patch(env.Count.Object(), `{"metadata": {"annotations": {"argocd.argoproj.io/tracking-id": "jobs"}}}`)
	path := strings.TrimSpace(user.Succeeds("savepoint count"))
	user.Succeeds("restore count --yes --from "+path, "commit the same edit", "initialSavepointPath: "+path, "Running")
	user.Start("", "restore count --yes --empty").ExpectExit(
		1, "was not changed", "initialSavepointPath: null", "stoker.dev/start-empty",
	)
	h.Expect(t, "the spec's generation", env.Count.Read().Generation, 2)
}

func TestRestoreGoesBackToTheStateOfADeletedJob(t *testing.T) {
	env := testenv.NewFlink(t)
	user := env.User()
	env.RunApplication()
	user.Fails("restore count --earlier", "names no state of a deleted job")
	user.Succeeds("suspend count")
	path := env.Count.Read().Status.Lifecycle.Restore.Path
	env.Count.Remove()
	env.Count.AwaitGone()
	user.AwaitCause("count", "JobDeleted", "stoker-state-deployment-count", path)
	user.Fails("restore count --latest", "there is no job count", "spec.job.initialSavepointPath to "+path)

	env.RunApplication()
	user.Fails("restore count --latest", "--earlier")
	user.Succeeds("restore count --earlier --yes", "Running")
	h.Expect(t, "the restore path", env.Count.AwaitRunning(2).Lifecycle.Restore.Path, path)
}

func TestRestoreOfASessionJob(t *testing.T) {
	env := testenv.NewFlink(t)
	user := env.User()
	guest := env.CreateSessionJob("jar")
	guest.AwaitRunning(1)
	user.Fails("restore count --empty", "has no Flink job")
	path := strings.TrimSpace(user.Succeeds("savepoint guest"))
	user.Succeeds("restore guest --yes --from "+path, "Running")
	h.Expect(t, "the restore path", guest.AwaitRunning(2).Lifecycle.Restore.Path, path)
}

func TestRestoreOfABlueGreenDeployment(t *testing.T) {
	env := testenv.NewFlink(t)
	user := env.User()
	blueGreen := &h.BlueGreen{Flink: *env.FlinkResource("FlinkBlueGreenDeployment", "count")}
	blueGreen.Apply(
		fmt.Sprintf("{template: {spec: %s}}", h.Merge(testenv.SpecCluster, testenv.SpecApplication, testenv.SpecCheckpoints)),
	)
	blueGreen.AwaitServing(v1beta1.Blue)
	user.Fails("restore count --latest", "is running")
	user.Fails("restore count-blue --empty", "restore count instead")
	path := strings.TrimSpace(user.Succeeds("savepoint count"))
	user.Succeeds("restore count --yes --from "+path, "Running")
	h.Expect(t, "the restore path", blueGreen.Color(v1beta1.Green).AwaitRunning(1).Lifecycle.Restore.Path, path)
	user.Succeeds("restore count --yes --empty", "Running")
	h.Expect(
		t, "the source of the state", blueGreen.Color(v1beta1.Blue).AwaitRunning(1).Lifecycle.Restore.From,
		v1beta1.FromEmpty,
	)
}
