// Package parallel spreads a command's work on many manifests over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns what a function gives for each item, in the order of the items.
func Map[In, Out any](items []In, convert func(In) Out) []Out {
	results := make([]Out, len(items))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(items)); i = taken.Add(1) - 1 {
				results[i] = convert(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
