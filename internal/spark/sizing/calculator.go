// Package sizing computes from a job's Spark properties how much memory and CPU its pods get, and how many executors
// it asks for. It follows Spark's own rules, and rejects the values that Spark would fail on.
package sizing

import (
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Job holds what sizes depend on besides the properties.
type Job struct {
	Version sparkconf.Version
	// IsPython is true for a PySpark job, whose executors can have memory for Python.
	IsPython bool
	// HasExecutorPods is false if the driver creates no pods, as in local mode.
	HasExecutorPods bool
}

// Calculator computes the sizes of one job.
type Calculator struct {
	job      Job
	conf     sparkconf.Conf
	read     sparkconf.Reader
	findings *finding.List
}

// NewCalculator returns a Calculator that reads and updates conf, and adds its errors and warnings to findings. conf
// must have sparkconf.KeyOverheadFactor before any memory is computed.
func NewCalculator(job Job, conf sparkconf.Conf, findings *finding.List) *Calculator {
	return &Calculator{job: job, conf: conf, read: sparkconf.NewReader(conf, findings), findings: findings}
}
