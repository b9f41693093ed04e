//go:build full

package harness

// Full says that the slow cases run too, as under `make test-full`.
const Full = true
