# The scripts under hack/ install what they need into a cache; see docs/contributing/testing.md.
export CGO_ENABLED := 0
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS)) -trimpath

ARCH ?= amd64,arm64

.PHONY: help build demo test test-full lint generate image dist bench bench-full soak fuzz

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-10s %s\n", $$1, $$2}' Makefile

build: ## Build bin/stoker
	go build -o bin/stoker ./cmd/stoker

demo: ## Run a PySpark job on a throwaway cluster; FLINK=1 adds a Flink upgrade, and KEEP=1 leaves the cluster up
	@hack/demo

test: ## Run the unit, docs, differential, integration and e2e tiers of tests, or those in TIERS
	@hack/test $(TIERS)

test-full: ## The same with the slow cases, and the tiers schedulers, oldest and release
	@FULL=1 hack/test $(TIERS)

lint: ## Lint the code and the chart
	@hack/lint

generate: ## Regenerate the deep-copy functions, the CRDs, the roles, the references and the plain manifests
	@hack/generate

image: ## Write the image archives to dist/, or push with PUSH=registry.example.com/stoker
	go run ./hack/image -arch $(ARCH) $(if $(PUSH),-push $(PUSH))

dist: ## Write the archives, the krew manifest, the chart, the CRDs and the images to dist/
	@hack/dist

bench: ## Measure the waits that users feel against the targets in docs/reference/performance.md
	@hack/bench -plot -bench '^Benchmark(Burst|OneJob|Fairness|ColdCluster|FirstTask|UpgradePause)$$'

bench-full: ## The same with the slow benchmarks: memory, large installations, the history and the console
	@hack/bench -plot -bench .

soak: ## Churn jobs for 20 minutes while the operator and the API server restart
	@hack/bench -run Soak -bench '^$$' -v

fuzz: ## Fuzz each parser for FUZZTIME
	@hack/fuzz
