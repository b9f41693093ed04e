package kueue

import (
	"testing"

	"sigs.k8s.io/yaml"
)

func TestPlaceInTheQueueFollowsPriorityAndThenAge(t *testing.T) {
	var workloads []Workload
	err := yaml.Unmarshal([]byte(`
- {metadata: {name: late, creationTimestamp: "2027-01-01T12:02:00Z"}, spec: {queueName: team}}
- {metadata: {name: early, creationTimestamp: "2027-01-01T12:01:00Z"}, spec: {queueName: team}}
- {metadata: {name: urgent, creationTimestamp: "2027-01-01T12:03:00Z"}, spec: {queueName: team, priority: 9}}
- {metadata: {name: elsewhere}, spec: {queueName: other}}
- {metadata: {name: inactive}, spec: {queueName: team, active: false}}
- {metadata: {name: admitted}, spec: {queueName: team}, status: {conditions: [{type: QuotaReserved, status: "True"}]}}
`), &workloads)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{
		"place 3 of 3 in the LocalQueue team", "place 2 of 3 in the LocalQueue team", "place 1 of 3 in the LocalQueue team",
		"place 1 of 1 in the LocalQueue other", "", "",
	} {
		if got := workloads[i].DescribePlace(workloads); got != want {
			t.Errorf("%s: got %q, want %q", workloads[i].Name, got, want)
		}
	}
}
