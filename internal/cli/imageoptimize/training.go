package imageoptimize

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/tools/remotecommand"

	"stoker.dev/stoker/internal/cli/helperpod"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/podsecurity"
)

const (
	// podLifetime ends the training pod if the command is killed before it deletes the pod.
	podLifetime   = 30 * time.Minute
	containerName = "training"
	scriptsFolder = "/tmp/stoker"
)

// Trainer runs an image in a pod, to make the layer for that image.
type Trainer struct {
	helperpod.Runner
	// Exec runs a command in a container of a pod.
	Exec func(ctx context.Context, pod, container string, streams remotecommand.StreamOptions, command ...string) error
	// ServiceAccount and PullSecrets let the pod pull the image. The pod gets no token.
	ServiceAccount string
	PullSecrets    []string
}

// Train writes the layer as a tar archive. Each step that begins is a line for progress.
func (t *Trainer) Train(ctx context.Context, source *Source, layer, progress io.Writer) error {
	userID := podsecurity.SparkUserID
	if source.Engine == diagnose.Flink {
		userID = podsecurity.FlinkUserID
	}
	pod := t.newPod(source)
	deletePod, err := t.Create(ctx, pod, userID)
	defer deletePod()
	if err != nil {
		return fmt.Errorf("the training pod was not created: %w", err)
	}
	fmt.Fprintln(progress, "waiting for the pod", pod.Name)
	state, err := t.AwaitContainer(ctx, pod.Name, containerName, helperpod.HasStarted)
	if err != nil {
		return err
	}
	if exit := state.Terminated; exit != nil {
		return fmt.Errorf("the image cannot run sleep: %s %s; it needs bash, coreutils, grep, sed and tar",
			exit.Reason, exit.Message)
	}

	files, err := trainingFiles()
	if err != nil {
		return err
	}
	const train = `mkdir "$0" && tar -xC "$0" && exec bash "$0/train.sh" "$1"`
	streams := remotecommand.StreamOptions{Stdin: files, Stdout: progress}
	if err := t.run(ctx, pod.Name, streams, "bash", "-c", train, scriptsFolder, string(source.Engine)); err != nil {
		return fmt.Errorf("the training has failed: %w", err)
	}
	fmt.Fprintln(progress, "copying the archives from the pod")
	return t.copyLayer(ctx, pod.Name, layer)
}

func (t *Trainer) copyLayer(ctx context.Context, pod string, layer io.Writer) error {
	content, sender := io.Pipe()
	defer content.Close()
	go func() {
		streams := remotecommand.StreamOptions{Stdout: sender}
		sender.CloseWithError(t.run(ctx, pod, streams, "tar", "-cC", layerRoot, "."))
	}()
	err := copyAsLayer(layer, content)
	if err == nil {
		// The command's exit code follows the archive's last file.
		_, err = io.Copy(io.Discard, content)
	}
	if err != nil {
		return fmt.Errorf("copying the archives: %w", err)
	}
	return nil
}

// run adds the end of the command's log to an error.
func (t *Trainer) run(ctx context.Context, pod string, streams remotecommand.StreamOptions, command ...string) error {
	const quotedLines = 5
	var log bytes.Buffer
	streams.Stderr = &log
	err := t.Exec(ctx, pod, containerName, streams, command...)
	if err == nil || ctx.Err() != nil || log.Len() == 0 {
		return err
	}
	lines := strings.Split(strings.TrimSpace(log.String()), "\n")
	return errors.Join(err, errors.New("the log ends: "+strings.Join(lines[max(len(lines)-quotedLines, 0):], " | ")))
}

func (t *Trainer) newPod(source *Source) *corev1.Pod {
	seconds, memory := int64(podLifetime/time.Second), resource.MustParse("4Gi")
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "stoker-optimize-" + rand.String(5)},
		Spec: corev1.PodSpec{
			// An archive fits one architecture.
			NodeSelector:                  map[string]string{corev1.LabelArchStable: source.Platform.Architecture},
			ServiceAccountName:            t.ServiceAccount,
			AutomountServiceAccountToken:  new(false),
			EnableServiceLinks:            new(false),
			RestartPolicy:                 corev1.RestartPolicyNever,
			ActiveDeadlineSeconds:         &seconds,
			TerminationGracePeriodSeconds: new(int64(0)),
			Containers: []corev1.Container{{
				Name:            containerName,
				Image:           source.PodImage,
				ImagePullPolicy: corev1.PullIfNotPresent,
				Command:         []string{"sleep", strconv.FormatInt(seconds, 10)},
				Resources: corev1.ResourceRequirements{
					Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("500m"), corev1.ResourceMemory: memory},
					Limits:   corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2"), corev1.ResourceMemory: memory},
				},
				VolumeMounts: []corev1.VolumeMount{{Name: "layer", MountPath: layerRoot}},
			}},
			Volumes: []corev1.Volume{
				{Name: "layer", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
			},
		},
	}
	for _, secret := range t.PullSecrets {
		pod.Spec.ImagePullSecrets = append(pod.Spec.ImagePullSecrets, corev1.LocalObjectReference{Name: secret})
	}
	return pod
}
