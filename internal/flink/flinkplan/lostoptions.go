package flinkplan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/resources"
)

// LostOptions returns the sorted names of the options that a running cluster has from the previous operator's defaults,
// and that a start from this plan would lose or change. It returns no values, because values may be secrets.
func (p *Plan) LostOptions(live *LiveConfiguration) []string {
	if live == nil || len(p.config) == 0 {
		return nil
	}
	running := live.config.WithCanonicalNames()
	next := p.config.WithCanonicalNames()
	inSpec := p.specConfig.WithCanonicalNames()

	var lost []string
	for _, key := range live.config.Keys() {
		name := flinkconfig.CanonicalName(key)
		_, isInSpecConfig := inSpec[name]
		isFromManifest := isInSpecConfig || next[name].IsFromSpec()
		if !flinkconfig.IsFlinkOption(key) || isFromManifest || p.isGeneratedOption(name, running) {
			continue
		}
		if !isOptionKept(name, running, next) {
			lost = append(lost, key)
		}
	}
	return lost
}

// The Apache operator or Flink's client writes these options for each start, whatever the defaults say.
var (
	generatedKeys = []string{
		"execution.shutdown-on-application-finish",
		"execution.target",
		"high-availability.cluster-id",
		"internal.cluster.execution-mode",
		"job-result-store.storage-path",
		"jobmanager.rpc.address",
		"kubernetes.cluster-id",
		"kubernetes.namespace",
		"kubernetes.pod-template-file.jobmanager",
		"kubernetes.pod-template-file.taskmanager",
		flinkconfig.KeyJars,
		flinkconfig.KeyParallelismOverrides,
		flinkconfig.CanonicalName(flinkconfig.KeyRestorePath),
	}
	generatedKeyPrefixes = []string{"$internal.", "kubernetes.internal.", "kubernetes.jobmanager.owner.reference"}
)

// isGeneratedOption reports whether the Apache operator or Flink's client wrote a running cluster's option by itself.
func (p *Plan) isGeneratedOption(name string, running flinkconfig.Config) bool {
	value := running.Get(name)
	switch name {
	case flinkconfig.KeyParallelism:
		return p.Job != nil
	case flinkconfig.KeyJobManagerReplicas:
		return value == "1"
	case "job-result-store.delete-on-commit":
		return value == "false"
	case "high-availability.jobmanager.port":
		return value == strconv.Itoa(resources.DefaultRPCPort) || value == running.Get(resources.KeyRPCPort)
	}
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(generatedKeys, name) || slices.ContainsFunc(generatedKeyPrefixes, hasPrefix)
}

const (
	keyJobManagerAnnotations = "kubernetes.jobmanager.annotations"
	keyJavaOptions           = "env.java.opts.all"
	keyDefaultJavaOptions    = "env.java.default-opts.all"
)

// isOptionKept reports whether the next start gives an option the meaning that the option has in the running cluster.
func isOptionKept(name string, running, next flinkconfig.Config) bool {
	switch {
	case isKeyOrSubkey(name, keyJobManagerAnnotations):
		return areAnnotationsKept(running, next)
	case name == keyJavaOptions || name == keyDefaultJavaOptions:
		// Flink passes both options to the JVM, so a flag may move from one to the other.
		nextFlags := sets.New(strings.Fields(next.Get(keyJavaOptions) + " " + next.Get(keyDefaultJavaOptions))...)
		return nextFlags.HasAll(strings.Fields(running.Get(name))...)
	case name == flinkconfig.CanonicalName(flinkconfig.KeyHAType) && running.HighAvailability() != v1beta1.HAOther:
		// Kubernetes HA and no HA each have several spellings.
		return running.HighAvailability() == next.HighAvailability()
	}
	value, isSet := next[name]
	return isSet && running[name].IsEquivalentTo(value)
}

func areAnnotationsKept(running, next flinkconfig.Config) bool {
	// The Apache operator adds this annotation to every cluster.
	const generationAnnotation = "flinkdeployment.flink.apache.org/generation"
	nextAnnotations := next.MapInAnySyntax(keyJobManagerAnnotations)
	for key, value := range running.MapInAnySyntax(keyJobManagerAnnotations) {
		if key != generationAnnotation && nextAnnotations[key] != value {
			return false
		}
	}
	return true
}

// stockLoggingDigests holds the loggingDigest of each logging file as the Apache operator's chart ships the file.
var stockLoggingDigests = map[string]string{
	flinkconfig.Log4jFile:   "fbde733b9c17d5b5009a459e9a75a67c957b56990365673f0ff7a827107cb413",
	flinkconfig.LogbackFile: "7ad3f9ede1e510fab3f582529abc759dc411c352c2e2a9b0336e8b5c9366f3e9",
}

// LostLoggingFiles returns the names of the logging files in a cluster's ConfigMap that an administrator of the
// previous operator has customized, and that a start from this plan would lose or change.
func (p *Plan) LostLoggingFiles(liveFiles map[string]string) []string {
	var spec struct {
		LogConfiguration map[string]string `json:"logConfiguration"`
	}
	if p.Preview == nil || json.Unmarshal(p.Spec, &spec) != nil || len(spec.LogConfiguration) > 0 {
		return nil
	}

	nextFiles := p.Preview.ConfigMaps[0].Data
	var lost []string
	for _, name := range flinkconfig.LoggingFiles() {
		harmless := []string{loggingDigest(""), stockLoggingDigests[name], loggingDigest(nextFiles[name])}
		if !slices.Contains(harmless, loggingDigest(liveFiles[name])) {
			lost = append(lost, name)
		}
	}
	return lost
}

var loggingComment = regexp.MustCompile(`(?ms)<!--.*?-->|^[ \t]*#[^\n]*`)

// loggingDigest identifies a logging file by its content, without its comments and white space.
func loggingDigest(content string) string {
	words := strings.Fields(loggingComment.ReplaceAllString(content, ""))
	digest := sha256.Sum256([]byte(strings.Join(words, "")))
	return hex.EncodeToString(digest[:])
}
