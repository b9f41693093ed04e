package flinkplan

import "testing"

// A changed fingerprint restarts a running job when Stoker is upgraded. Never update these values.
func TestParsersDoNotChangeFingerprints(t *testing.T) {
	for spec, want := range map[string]string{
		"{}":                        "v1:6b7217877b0af59a464e2b3a6356943e",
		withOptions("a: '', b: []"): "v1:6b7217877b0af59a464e2b3a6356943e",
		"{taskManager: {resource: {memory: 1.5Gi}}}":                               "v1:d91d184dc016ff8dbbf448ff3019afc2",
		"{mode: standalone, job: {args: ['#a']}}":                                  "v1:ba23c1683f8635d163b2075abe184596",
		withOptions("kubernetes.container.image.pull-secrets: '[a, b]'"):           "v1:6c8e7eafcbac362a09c72b792b7023c7",
		withOptions("kubernetes.jobmanager.tolerations: [{key: a, value: 'b:c'}]"): "v1:99762d608f94fed37f16b6c17e967fb0",
		withOptions("recovery.mode: none, state.backend.fs.checkpointdir: /c"):     "v1:d78d59e3d775c47f984df09665d672f0",
	} {
		expect(t, spec, preview(spec).plan.Fingerprint, want)
	}
}
