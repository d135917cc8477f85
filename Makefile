PYTHON ?= python3
VENV ?= .venv
# AMBER's pinned libraries and DuckDB 1.4 have no builds for the Python that binstore needs.
PEERS_PYTHON ?= python3.11
PEERS := .venv-peers
BIN := $(VENV)/bin

DB := $(or $(value BINSTORE_DB),binstore.duckdb)
REPORT ?= leaderboard.html

# The user's values reach the shell through the environment, so they stay text.
SETTINGS := DB DATASET SAMPLE TRUTH CONTIGS SHEET KIND QUALITY REFERENCES HITS RUNS REPORT REPORT_OPTIONS QUERY BINBENCHER PLASEVAL CLAME
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)

option = $(if $($(1)),--$(2) "$$$(1)")
# xargs splits a list into words and honours quotes, but runs nothing in it.
with_words = printf '%s' "$$$(1)" | xargs $(2)

.PHONY: help demo ingest report sql test lint bench docs peers clean
.DELETE_ON_ERROR:

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  make %-8s %s\n", $$1, $$2 }'
	@echo
	@echo "  make report DATASET=gut TRUTH=truth.tsv RUNS='results/{run}.tsv'"
	@echo "  In place of TRUTH: REFERENCES with CONTIGS or HITS, or QUALITY for CheckM2's reports."
	@echo "  Also SAMPLE, CONTIGS, SHEET, KIND, DB, REPORT and REPORT_OPTIONS. RUNS is a list,"
	@echo "  so quote a path with spaces once more: RUNS=\"'my results/{run}.tsv' extra=bins\""

demo: $(VENV)/.runtime ## Simulate a benchmark, load it and write its page
	@$(BIN)/binstore demo --db "$$DB"

# Ingest compares contents, so it always runs; with nothing new it leaves the database untouched.
ingest: $(VENV)/.runtime ## Load what changed in RUNS and TRUTH into DATASET
	$(if $(DATASET),,$(error Name the dataset: make ingest DATASET=gut TRUTH=... RUNS=...))
	$(if $(REFERENCES),@$(BIN)/binstore truth --db "$$DB" --dataset "$$DATASET" --kind genome \
		--references "$$REFERENCES" $(call option,SAMPLE,sample) $(call option,CONTIGS,contigs) \
		$(if $(HITS),-- "$$HITS"))
	@$(call with_words,RUNS,$(BIN)/binstore ingest --db "$$DB" --dataset "$$DATASET" \
		$(call option,TRUTH,truth) $(call option,CONTIGS,contigs) $(call option,QUALITY,quality) \
		$(call option,SAMPLE,sample) $(call option,SHEET,sheet) $(call option,KIND,kind))

# The stamp says which database the page came from. Options may name files, so they always rebuild.
report: $(VENV)/.runtime $(if $(DATASET)$(RUNS)$(TRUTH)$(SHEET),ingest) ## Ingest, then write REPORT if it is out of date
	@stamp="$$(dirname "$$REPORT")/.$$(basename "$$REPORT").made"; \
	state() { printf '%s\n' "$$DB" "$$REPORT_OPTIONS"; cksum < "$$REPORT"; }; \
	if [ -z "$$REPORT_OPTIONS" ] && [ "$$REPORT" -nt "$$DB" ] && [ -f "$$stamp" ] \
		&& [ "$$(state)" = "$$(cat "$$stamp")" ] \
		&& [ -z "$$(find binstore reports -type f ! -name '*.pyc' -newer "$$stamp")" ]; then \
		printf '%s is up to date\n' "$$REPORT" >&2; \
	else \
		$(call with_words,REPORT_OPTIONS,$(BIN)/binstore report --db "$$DB" -o "$$REPORT") \
		&& state > "$$stamp"; \
	fi

sql: $(VENV)/.runtime ## Answer QUERY, or list the views
	@$(BIN)/binstore sql --db "$$DB" -- "$${QUERY:-SHOW TABLES}"

test: $(VENV)/.tools ## Run the tests
	$(BIN)/pytest -n auto --dist worksteal $(TEST_OPTIONS)

lint: $(VENV)/.tools ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.runtime peers ## Time binstore beside its peers; see docs/performance.md
	$(BIN)/python -m compileall -q binstore
	$(BIN)/python -m benchmarks --amber $(PEERS)/bin/amber.py $(if $(FULL),--full) \
		$(call option,BINBENCHER,binbencher) $(call option,PLASEVAL,plaseval) \
		$(call option,CLAME,clame) $(SUITES)

docs: $(VENV)/.runtime ## Rewrite the generated parts of the docs
	$(BIN)/python -m docs.generate

peers: $(PEERS)/.installed ## Install AMBER and an old DuckDB, apart

clean: ## Delete the environments and caches, but no results
	rm -rf $(VENV) $(PEERS) build dist *.egg-info .*_cache

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.tools: $(VENV)/.runtime
	$(BIN)/python -m pip install --quiet --editable '.[test,lint]'
	@touch $@

$(PEERS)/.installed:
	$(PEERS_PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet cami-amber==2.0.8 'duckdb==1.4.*'
	@touch $@
