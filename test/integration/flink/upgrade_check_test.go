//go:build integration

package flink_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func awaitPullPods(env *testenv.FlinkEnv, count int) {
	env.T.Helper()
	env.AwaitThat("the pull pods", func() bool {
		var pods corev1.PodList
		env.List(&pods, client.HasLabels{commonv1.LabelPullsFor})
		return len(pods.Items) == count
	})
}

func TestUpgradeWhosePodsCannotStartLeavesTheJobRunning(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication()
	for _, c := range []struct{ edit, cause, undo string }{
		{"image: " + testenv.UnpullableImage, "the image mistyped, which cannot be pulled: not found", "image: flink"},
		{
			"taskManager: {podTemplate: {spec: {priorityClassName: absent}}}", "no PriorityClass",
			"taskManager: {podTemplate: null}",
		},
		{"serviceAccount: absent", "error looking up service account", "serviceAccount: default"},
	} {
		env.Count.Edit(c.edit)
		blocked := env.Count.AwaitReason("UpgradeBlocked")
		h.ExpectPhrases(t, blocked.Error, "keeps running", c.cause)
		h.Expect(t, "the job", blocked.JobStatus.State, v1beta1.FlinkRunning)
		h.Expect(t, "the JobManager", blocked.JobManagerDeploymentStatus, v1beta1.JobManagerReady)
		env.User().AwaitCause("count", "UpgradeBlocked", "keeps running with its previous spec")

		env.Count.Edit(c.undo)
		env.Count.AwaitRunning(1)
		awaitPullPods(env, 0)
	}
	env.ExpectStarts("first empty", 0)

	env.Count.Edit("{image: newer, job: {args: [second]}}")
	h.Expect(t, "the pull time", env.Count.AwaitRunning(2).Lifecycle.PullTime, nil)
	env.ExpectStarts("first empty, second", 1)
	awaitPullPods(env, 0)
}

func TestUpgradeGoesAheadIfItsImageCannotBeChecked(t *testing.T) {
	env := testenv.NewFlink(t)
	env.RunApplication()

	env.Count.Edit("{image: newer, taskManager: {podTemplate: {spec: {nodeSelector: {pool: none}}}}}")
	env.Count.AwaitReason("PullingImage")
	awaitPullPods(env, 2)
	env.Operator.ClockOffset.Store(int64(6 * time.Minute))
	env.Count.AwaitRunning(2)
	awaitPullPods(env, 0)

	env.CreateQuota(corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")})
	env.Count.Edit("image: newest")
	env.AwaitEvent("count", "Error", "not pulled before the job is stopped", "exceeded quota")
	env.Count.AwaitRunning(3)
}
