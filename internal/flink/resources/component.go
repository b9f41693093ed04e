package resources

import "stoker.dev/stoker/api/flink/v1beta1"

// component is one of Flink's two kinds of process, as Flink's options and labels spell it.
type component string

const (
	jobManager  component = "jobmanager"
	taskManager component = "taskmanager"
)

var components = []component{jobManager, taskManager}

func (c component) kubernetesKey(name string) string { return "kubernetes." + string(c) + "." + name }

func (c component) memoryKey(name string) string { return string(c) + ".memory." + name }

func (c component) processSizeKey() string { return c.memoryKey("process.size") }

func (c component) serviceAccountKey() string { return c.kubernetesKey("service-account") }

// envPrefix starts the keys of the options that set environment variables.
func (c component) envPrefix() string {
	if c == jobManager {
		return "containerized.master.env."
	}
	return "containerized.taskmanager.env."
}

// field returns the path of the component's section in a manifest.
func (c component) field() string {
	if c == jobManager {
		return "spec.jobManager"
	}
	return "spec.taskManager"
}

func (b *builder) componentSpec(c component) *v1beta1.RoleSpec {
	if c == jobManager {
		return &b.spec.JobManager
	}
	return &b.spec.TaskManager
}
