//go:build integration && !full

package integration

// sample divides no scenario's number of writes, so each fault meets other writes.
const sample = 19
