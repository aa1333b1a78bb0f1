#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022 # students' code may run as another user, who must be able to read the libraries

if ! dpkg -s libseccomp2 python3-venv > /dev/null 2>&1; then
    apt-get update
    apt-get install -y libseccomp2 python3-venv
fi

# The image's Python must not be modified, and may be too old. uv downloads one if necessary.
python3 -m venv tools
tools/bin/pip install -q uv
export UV_PYTHON_INSTALL_DIR="$PWD/python"
tools/bin/uv venv -q --python "$(cat source/python-version)" env
tools/bin/uv pip install -q --python env --compile-bytecode -r source/requirements.txt
