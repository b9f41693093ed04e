package reasons

import (
	"slices"
	"strings"
	"testing"
)

// The causes are also label values of the metric stoker_failures_total.
func TestCausesKeepTheirValues(t *testing.T) {
	want := strings.Fields(`AdmissionDenied ApplicationFailed CouldNotStart Deactivated DeadlineExceeded Deleted
		DriverLost DriverNotReady Evicted ExecutorsNotReady ExitUnknown InvalidSpec NodeLost OutOfMemory Preempted
		NoRoomToGrow StartDeadlineExceeded SubmissionFailed
		AccessDenied AccountLacksPermissions BroadcastFailed ConnectionFailed DiskFull ExecutorOutOfMemory ExecutorsFailing
		InvalidConfiguration MissingConnector MissingDependency MissingMainClass MissingMainFile ProcessCrashed
		ResultTooLarge ShuffleFetchFailed UnknownHost UnresolvedPackage UserHasNoName VersionMismatch`)
	slices.Sort(want)
	if got := slices.Sorted(slices.Values(Causes())); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
