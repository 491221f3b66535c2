# shellcheck shell=bash
# Source this to get a real model behind a real server, for `pytest -m real_model`:
#
#   . .ci/model.sh && pytest -m real_model; stop_model
#
# The first run installs Ollama (with micromamba) and downloads SmolLM2-135M-Instruct; later runs reuse both.
# ARENA_MODEL_CACHE says where they are kept, and ARENA_MODEL_THREADS how many cores the model may use.

_model_cache="${ARENA_MODEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/boardroom-arena/model}"
_model_name=smol

_install_ollama() {
    [ -x "$_model_cache/ollama/bin/ollama" ] && return
    if ! command -v micromamba >/dev/null; then
        echo "model.sh: micromamba is needed to install Ollama; put it on PATH" >&2
        return 1
    fi
    micromamba create --yes --quiet --prefix "$_model_cache/ollama" --channel conda-forge 'ollama=*=cpu*'
}

_download_weights() {
    [ -f "$_model_cache/weights.done" ] && return
    python3 -m venv "$_model_cache/hub" &&
        "$_model_cache/hub/bin/pip" install --quiet huggingface_hub &&
        "$_model_cache/hub/bin/hf" download HuggingFaceTB/SmolLM2-135M-Instruct \
            config.json tokenizer.json tokenizer_config.json model.safetensors \
            --local-dir "$_model_cache/weights" >/dev/null &&
        touch "$_model_cache/weights.done"
}

_ollama() {
    # Without OLLAMA_NO_CLOUD it calls out as it starts. The OpenAI and Anthropic routes cannot set a context.
    exec env HOME="$_model_cache" OLLAMA_NO_CLOUD=1 OLLAMA_HOST="$_model_address" OLLAMA_CONTEXT_LENGTH=8192 \
        OLLAMA_MODELS="$_model_cache/models" OLLAMA_NUM_PARALLEL=1 "$_model_cache/ollama/bin/ollama" "$@"
}

_start_server() {
    local port
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    _model_address="127.0.0.1:$port"
    _ollama serve >"$_model_cache/server.log" 2>&1 &
    _model_pid=$!
    for _ in $(seq 120); do
        (_ollama list) >/dev/null 2>&1 && return
        kill -0 "$_model_pid" 2>/dev/null || break
        sleep 1
    done
    echo "model.sh: Ollama did not start; see $_model_cache/server.log" >&2
    return 1
}

_import_weights() {
    # The weights carry no chat template that Ollama reads, so it is spelled out.
    cat >"$_model_cache/Modelfile" <<MODELFILE
FROM ./weights
PARAMETER num_thread ${ARENA_MODEL_THREADS:-2}
PARAMETER stop <|im_end|>
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
MODELFILE
    (cd "$_model_cache" && _ollama create "$_model_name" -f Modelfile) >"$_model_cache/import.log" 2>&1 && return
    echo "model.sh: Ollama could not import the model; see $_model_cache/import.log" >&2
    return 1
}

stop_model() {
    [ -n "${_model_pid:-}" ] || return 0
    kill "$_model_pid" 2>/dev/null || true
    wait "$_model_pid" 2>/dev/null || true
    unset _model_pid ARENA_TEST_SERVER ARENA_TEST_MODEL
}

stop_model
if mkdir -p "$_model_cache" && _install_ollama && _download_weights && _start_server && _import_weights; then
    export ARENA_TEST_SERVER="http://$_model_address" ARENA_TEST_MODEL="$_model_name"
    [ -n "$(trap -p EXIT)" ] || trap stop_model EXIT
else
    stop_model
    false
fi
