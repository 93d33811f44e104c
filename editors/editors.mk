# Packages and end-to-end tests for the editors. They need Linux, micromamba and binutils; the rest goes in build/tools.
TOOLS := build/tools
EDITOR_TOOLS := .venv/.editor-tools-installed
NODE_MODULES := editors/vscode/node_modules/.installed
PREVIEW_MODULES := editors/preview/node_modules/.installed
WITH_NODE := PATH="$(CURDIR)/$(TOOLS)/node/bin:$$PATH"

.PRECIOUS: $(TOOLS)/%/.installed
.PHONY: editor-files extension preview-page vsix test-editors test-wine time-editors screenshots real-editors chromium

conda-node := nodejs=22
conda-code-server := code-server=4.114
conda-nvim := nvim=0.12
conda-nvim-oldest := nvim=0.11

$(TOOLS)/%/.installed:
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)" --channel conda-forge $(conda-$*)
	touch $@

# $(call debian,PROGRAM,PACKAGES) installs the packages unless the program is there.
apt = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300
debian = command -v $(1) >/dev/null || { $(apt) update && $(apt) install --yes --no-install-recommends $(2) >/dev/null; }

$(EDITOR_TOOLS): editors/requirements.txt $(DEV_INSTALLED)
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@

# Not npm's own record: the build hook leaves that too, without the tools for checking.
%/node_modules/.installed: %/package-lock.json $(TOOLS)/node/.installed
	cd $* && $(WITH_NODE) npm ci --silent --ignore-scripts
	touch $@

editor-files: $(INSTALLED)
	$(BIN)/python -m editors.generate

extension: $(NODE_MODULES) $(EDITOR_TOOLS) preview-page
	cd editors/vscode && $(WITH_NODE) npm run --silent build

preview-page: $(PREVIEW_MODULES)
	cd editors/preview && $(WITH_NODE) npm run --silent build

vsix: extension
	$(WITH_NODE) $(BIN)/python -m editors.packaging win32-x64 linux-x64 universal

real-editors: chromium $(foreach tool,code-server nvim nvim-oldest,$(TOOLS)/$(tool)/.installed)

chromium:
	$(call debian,chromium,chromium fonts-dejavu-core)

test-editors: extension real-editors tests/benchmarks/node_modules/.installed
	cd editors/preview && $(WITH_NODE) npm run --silent check
	cd editors/vscode && $(WITH_NODE) npm run --silent check
	$(BIN)/mypy --explicit-package-bases editors/generate editors/packaging editors/preview/hatch_build.py
	$(WITH_NODE) $(BIN)/python -m editors.packaging linux-x64 universal
	$(BIN)/pytest -q --tb=short tests/editors/test_preview*.py tests/editors/test_nvim*.py tests/editors/test_vscode*.py

bench: preview-page chromium $(EDITOR_TOOLS)

screenshots: extension real-editors
	$(WITH_NODE) $(BIN)/python -m editors.packaging linux-x64
	$(BIN)/pytest -q tests/editors/first_picture.py tests/editors/test_vscode.py::test_screenshots
	cp build/screenshots/preview.png build/screenshots/vscode-dark.png docs/images/

time-editors: extension real-editors
	$(WITH_NODE) $(BIN)/python -m editors.packaging linux-x64
	$(BIN)/python -m tests.editors.timings

test-wine: extension
	$(call debian,wine,wine wine64)
	$(WITH_NODE) $(BIN)/python -m editors.packaging win32-x64
	$(BIN)/pytest -q tests/editors/test_wine.py
