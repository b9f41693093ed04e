package harness

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// SparkSubmit returns the real spark-submit of a version, aimed at this control plane in cluster mode.
func (p *ControlPlane) SparkSubmit(ctx context.Context, version, namespace string, args ...string) *exec.Cmd {
	return SparkSubmit(ctx, version, filepath.Join(p.folder, "submitter"), append([]string{
		"--master", "k8s://" + p.Config.Host, "--deploy-mode", "cluster",
		"--conf", "spark.kubernetes.namespace=" + namespace, "--conf", "spark.kubernetes.submission.waitAppCompletion=false",
	}, args...)...)
}

// SparkSubmit returns the real spark-submit of a version. It runs in the folder of its kubeconfig.
func SparkSubmit(ctx context.Context, version, kubeconfig string, args ...string) *exec.Cmd {
	home := ToolPath("spark-"+version, "pyspark")
	jdk := "jdk"
	if slices.Contains(OldSparkVersions, version) {
		jdk = "jdk11"
	}
	command := exec.CommandContext(ctx, filepath.Join(home, "bin", "spark-submit"), args...)
	command.Dir = filepath.Dir(kubeconfig)
	// Nothing is inherited: a proxy, HADOOP_CONF_DIR or PYSPARK_PYTHON would change what it does.
	command.Env = []string{
		"PATH=/usr/bin:/bin", "HOME=" + command.Dir, "KUBECONFIG=" + kubeconfig, "SPARK_HOME=" + home,
		"JAVA_HOME=" + ToolPath(jdk, "lib", "jvm"), "HADOOP_USER_NAME=spark", "SPARK_LOCAL_IP=127.0.0.1", "LC_ALL=C.UTF-8",
	}
	return command
}

// FlinkClient returns a command that runs a main class of Flink's real client against this control plane. The folder
// holds Flink's configuration.
func (p *ControlPlane) FlinkClient(ctx context.Context, version, folder, class string, args ...string) *exec.Cmd {
	return FlinkClient(ctx, filepath.Join(p.folder, "submitter"), version, folder, class, args...)
}

// FlinkClient returns a command that runs a main class of Flink's real client against the cluster of a kubeconfig.
// The folder holds Flink's configuration.
func FlinkClient(ctx context.Context, kubeconfig, version, folder, class string, args ...string) *exec.Cmd {
	// The client looks up the cluster's Service, and must ask no name server.
	hosts := filepath.Join(folder, "hosts")
	if err := os.WriteFile(hosts, []byte("127.0.0.1 localhost "+Must(os.Hostname())+"\n"), 0o600); err != nil {
		panic(err)
	}
	command := exec.CommandContext(ctx, ToolPath("jdk", "bin", "java"), append([]string{
		"-XX:TieredStopAtLevel=1",
		"-XX:+UseSerialGC",
		"-Djdk.net.hosts.file=" + hosts,
		"-cp",
		ToolPath("flink-"+version, "pyflink", "lib") + "/*",
		class,
	}, args...)...)
	command.Env = []string{"HOME=" + folder, "KUBECONFIG=" + kubeconfig, "FLINK_CONF_DIR=" + folder, "LC_ALL=C.UTF-8"}
	command.Dir = filepath.Dir(kubeconfig)
	return command
}
