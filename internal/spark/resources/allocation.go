package resources

import "strconv"

const (
	keyBatchSize  = "spark.kubernetes.allocation.batch.size"
	keyBatchDelay = "spark.kubernetes.allocation.batch.delay"

	// maxBatchSize keeps one job from flooding the API server.
	maxBatchSize = 50
)

// setAllocationDefaults lets the driver ask for all the executors that it starts with at once, or else in large batches
// in quick succession. A job that sets either property has its reasons, and keeps Spark's default for the other.
func (b *builder) setAllocationDefaults() {
	executors := int(b.sizes.InitialExecutors())
	if b.conf.Has(keyBatchSize) || b.conf.Has(keyBatchDelay) || executors <= b.sparksBatchSize() {
		return
	}
	b.conf.SetValue(keyBatchSize, strconv.Itoa(min(executors, maxBatchSize)))
	// The delay also paces the driver's tries while a quota refuses its executors, so it is shortened only if needed.
	if executors > maxBatchSize {
		b.conf.SetValue(keyBatchDelay, "500ms")
	}
}

// sparksBatchSize returns the default of keyBatchSize in the job's version of Spark.
func (b *builder) sparksBatchSize() int {
	switch {
	case b.job.Version.AtLeast(4, 2):
		return 20
	case b.job.Version.AtLeast(4, 0):
		return 10
	default:
		return 5
	}
}
