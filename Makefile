# Each target is a script that knows by itself whether there is work to do.
.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: run test venv lock deb iso test-image test-desktop test-faults train bench bench-models bench-sources bench-boot shell clean help

run: ## Build the ISO if need be and boot it in this terminal, with a persistence disk (EDITION=desktop)
	@scripts/run $(ARGS)

test: venv ## Run the linters and the service tests; needs root only to install missing tools
	@scripts/test-tools
	@scripts/node-tools
	@scripts/engine .venv/engine
	scripts/lint
	.venv/bin/pytest -n 3 --dist worksteal $(ARGS)

venv: ## Make .venv and export the default models
	@scripts/venv

lock: venv ## Rewrite requirements/*.txt from pyproject.toml (ARGS=--upgrade for newer versions)
	scripts/lock $(ARGS)

deb: ## Build build/yantrik_VERSION_amd64.deb (MODEL=name ships another embedder)
	@live-build/build deb

iso: ## Build build/yantrik-os.iso, its checksum and its manifest (EDITION=desktop; MODEL= as for deb)
	@live-build/build iso

test-image: ## Test the ISO and the package in containers and in QEMU (ARGS="-m 'not qemu'")
	@scripts/test-image $(ARGS)

test-faults: venv ## Kills, damage, fuzzing, a soak and power cuts, in about an hour (SEED=n)
	@scripts/test-tools
	FAULTS=full SEED=$(SEED) .venv/bin/pytest -n 2 -m '' --junitxml=build/junit-faults.xml \
	    -o junit_family=xunit1 services/tests/faults
	@SEED=$(SEED) scripts/test-image -m '' -k faults

test-desktop: ## Boot the desktop edition in QEMU, and test its windows and notifications
	@scripts/test-image --desktop $(ARGS)

bench: venv ## Measure hooks and the brain, and with DATA=path/to/locomo10.json recall's quality and speed
	@scripts/bench $(if $(DATA),"$(DATA)") $(ARGS)

train: venv ## Train the models again, in about 90 minutes (CLINC=path/to/CLINC150's data_full.json)
	PYTHONPATH=services .venv/bin/python -m training $(if $(CLINC),"$(CLINC)") $(ARGS)

bench-models: venv ## Measure the trained models on the held-out sets (ARGS=--help)
	PYTHONPATH=services .venv/bin/python -m benchmarks.models $(ARGS)

bench-sources: venv ## Measure sources (BEAM=path/to/chats XQUAD=path/to/xquad)
	PYTHONPATH=services .venv/bin/python -m benchmarks.sources "$(BEAM)" $(if $(XQUAD),--xquad "$(XQUAD)") $(ARGS)

bench-boot: ## Time the boot against a stock Debian live image, in QEMU (ARGS=rounds)
	@scripts/bench-boot $(ARGS)

shell: ## Log in to the image in a throwaway container, in seconds
	@scripts/test-image --shell

clean: ## Remove what was built and cached; keeps .venv and the VM's persistence disk
	@scripts/clean

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
