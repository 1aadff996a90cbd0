# Needs Python 3.11, JDK 17, Maven and Node 20, or later ones. Each target installs the rest, inside this folder.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
DEMO := .tools/demo
QUICK := tests/source tests/fuzz tests/jvm tests/pipeline tests/write/test_rendering.py tests/write/test_words.py \
	tests/write/test_tables.py tests/solve/test_seeds.py tests/oracles/test_reading.py tests/model/test_prompts.py

.PHONY: demo test test-quick test-editors test-windows test-windows-quick lint format vsix bench tools

demo: .venv/.installed ## Generate tests for a copy of the example project
	@rm -rf $(DEMO) && mkdir -p $(DEMO) && cp -R examples/railway/pom.xml examples/railway/src $(DEMO)
	@printf '\n== What the tests miss\n\n'
	@cd $(DEMO) && "$(BIN)/branchlight" coverage
	@printf '\n== Generating tests\n\n'
	@cd $(DEMO) && "$(BIN)/branchlight" generate src/main/java --budget 10
	@printf '\n== Coverage, measured again\n\n'
	@cd $(DEMO) && "$(BIN)/branchlight" coverage
	@printf '\n== One of the new tests\n\n'
	@awk '/^ *\/\*$$/ { on = 1 } on { print } on && /^    }/ { exit } END { exit !on }' \
		$(DEMO)/src/test/java/railway/FaresTest.java
	@printf '\nThe project is in $(DEMO); `mvn test` runs the new tests there.\n'

test: .venv/.installed ## Tests that need a tool from `make tools` are skipped without it
	"$(BIN)/pytest" --ignore=tests/editors --numprocesses=2 --dist=loadgroup $(ARGS)

test-quick: .venv/.installed ## A sample of each layer, for every change
	"$(BIN)/pytest" $(QUICK) --numprocesses=2 --dist=loadgroup $(ARGS)

test-editors: vsix tools ## The whole story in real Neovim and VS Code
	"$(BIN)/pytest" tests/editors $(ARGS)

test-windows: .venv/.installed ## tests/systems on a Windows Python, JDK and Maven, under Wine; needs x86-64 Linux
	"$(BIN)/python" -m tests.wine $(or $(ARGS),tests/systems)

test-windows-quick: .venv/.installed ## Child processes, and one run of generate
	"$(BIN)/python" -m tests.wine tests/systems -k 'test_processes or test_generate'

lint: .venv/.installed node_modules/.installed
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/python" -m tests.lint_java
	npm run --silent lint

format: .venv/.installed node_modules/.installed
	"$(BIN)/ruff" format
	npm run --silent format

vsix: .venv/.installed node_modules/.installed ## Build dist/branchlight.vsix, with the server inside
	rm -rf vscode-extension/dist && mkdir -p dist
	"$(BIN)/python" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir vscode-extension/dist .
	npm run --silent package

bench: .venv/.installed ## Options go in ARGS
	"$(BIN)/python" -m benchmarks.corpus $(ARGS)

tools: .venv/.installed ## Editors, Chromium, Gradle and JDKs that are missing; needs micromamba, mamba or conda
	"$(BIN)/python" -m tests.tools

# An editable install copies the prompts too.
.venv/.installed: pyproject.toml $(wildcard prompts/*)
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

node_modules/.installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@
