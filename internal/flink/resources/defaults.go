package resources

import (
	"cmp"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
)

// applyDefaults sets Stoker's own defaults, which the spec and the administrator may override.
func (b *builder) applyDefaults() {
	b.config.SetDefault(flinkconfig.KeyTaskSlots, "1")
	b.config.SetDefault(flinkconfig.KeyParallelism, "1")
	b.config.SetDefault(flinkconfig.KeyRESTServiceType, "ClusterIP")
	b.config.SetDefault("web.cancel.enable", "false")
	b.applyJavaModuleFlags()
	if !b.isApplication() {
		return
	}

	for key, text := range JobDefaults(b.owner.Name, b.spec.Job) {
		b.config.SetDefault(key, text)
	}
	b.config.SetDefault(flinkconfig.KeyJobID, b.start.JobID)
	// With this option, a main method that throws leaves a failed job whose error can be read.
	b.config.SetDefault("execution.submit-failed-job-on-application-error", "true")

	// A JobManager that restarts must not run a finished job again, so the job's result is kept. A new start may reuse
	// the job's ID, so each start has its own store.
	if storageDir := b.config.Get(flinkconfig.KeyHAStorageDir); storageDir != "" {
		storePath := strings.TrimRight(storageDir, "/") + "/job-result-store/" + b.owner.Name + "/" + b.start.ID
		b.config.Set("job-result-store.storage-path", storePath, "")
		b.config.SetDefault("job-result-store.delete-on-commit", "false")
	}
}

// JobDefaults returns the default options of any job. They name the job, and make it leave a checkpoint to restore.
func JobDefaults(name string, job *v1beta1.JobSpec) map[string]string {
	defaults := map[string]string{
		"pipeline.name": name,
		"execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION",
	}
	if job.UpgradeMode == v1beta1.UpgradeLastState {
		defaults[flinkconfig.KeyCheckpointInterval] = "5 min"
	}
	return defaults
}

// applyJavaModuleFlags sets the JVM flags that Flink needs on Java 17. The image has the flags in its own
// configuration file, which the cluster's ConfigMap hides.
func (b *builder) applyJavaModuleFlags() {
	const keyJavaOptions = "env.java.opts.all"
	switch {
	case b.version >= flinkconfig.V1_19:
		b.config.SetDefault("env.java.default-opts.all", javaModuleFlags())
	case b.version == flinkconfig.V1_18:
		// This version has no separate option for default flags, so the flags go in front of the user's.
		userFlags := cmp.Or(b.config.Get(keyJavaOptions), b.config.Get("env.java.opts"))
		b.config.Set(keyJavaOptions, strings.TrimSpace(javaModuleFlags()+" "+userFlags), b.config[keyJavaOptions].Field)
	}
}

func javaModuleFlags() string {
	exported := []string{"java.base/sun.net.util", "java.rmi/sun.rmi.registry", "java.security.jgss/sun.security.krb5"}
	opened := []string{
		"java.lang", "java.net", "java.io", "java.nio", "sun.nio.ch", "java.lang.reflect", "java.text", "java.time",
		"java.util", "java.util.concurrent", "java.util.concurrent.atomic", "java.util.concurrent.locks",
	}

	var flags []string
	for _, name := range exported {
		flags = append(flags, "--add-exports="+name+"=ALL-UNNAMED")
	}
	for _, name := range opened {
		flags = append(flags, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
	}
	return strings.Join(flags, " ")
}
