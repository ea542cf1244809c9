#!/usr/bin/env bash
# Installs the tools that the experiments compare with, into the active environment.
set -euo pipefail
# autoscraper learns nothing with later releases of Beautiful Soup.
pip install --quiet autoscraper==1.1.14 beautifulsoup4==4.12.3 selectolax cython numpy setuptools wheel six
# scrapely ships C files that no longer compile, and needs the old w3lib.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pip download --quiet --no-deps --no-binary :all: --no-build-isolation scrapely==0.14.1 --dest "$work"
tar xf "$work"/scrapely-*.tar.gz -C "$work" --strip-components 1
find "$work" -name '*.pyx' -exec cython -2 {} \;
pip install --quiet --no-build-isolation "$work" 'w3lib<2'
