//go:build integration && full

package integration

const sample = 1
