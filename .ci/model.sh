# shellcheck shell=bash
# Source this to get a real model behind two real servers, for `pytest -m real_model`:
#
#   . .ci/model.sh && pytest -m real_model; stop_model
#
# The first run installs Ollama and llama.cpp (with micromamba) and downloads SmolLM2-135M-Instruct.
# ARENA_MODEL_CACHE says where they are kept, and ARENA_MODEL_THREADS how many cores the model may use.

_model_cache="${ARENA_MODEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/boardroom-arena/model}"
_model_name=smol

_install() {  # the folder, the program in it, and the package
    [ -x "$_model_cache/$1/bin/$2" ] && return
    if ! command -v micromamba >/dev/null; then
        echo "model.sh: micromamba is needed to install $2; put it on PATH" >&2
        return 1
    fi
    micromamba create --yes --quiet --prefix "$_model_cache/$1" --channel conda-forge "$3=*=cpu*"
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
        OLLAMA_MODELS="$_model_cache/models" OLLAMA_NUM_PARALLEL=1 OLLAMA_FLASH_ATTENTION=0 \
        "$_model_cache/ollama/bin/ollama" "$@"
}

_free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

_await_server() {  # its log, and a URL that answers once it is ready; it is the last job started
    local pid=$! ask='import sys, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(sys.argv[1])'
    _model_pids+=("$pid")
    for _ in $(seq 120); do
        python3 -c "$ask" "$2" 2>/dev/null && return
        kill -0 "$pid" 2>/dev/null || break
        sleep 1
    done
    echo "model.sh: a server did not start; see $1" >&2
    return 1
}

_start_ollama() {
    _model_address="127.0.0.1:$(_free_port)"
    _ollama serve >"$_model_cache/ollama.log" 2>&1 &
    _await_server "$_model_cache/ollama.log" "http://$_model_address/api/version"
}

_widen_weights() {
    # From the GGUF file that Ollama made. This build of llama.cpp is twice as quick with 32-bit floats.
    [ -f "$_model_cache/f32.done" ] && return
    "$_model_cache/llama/bin/llama-quantize" "$( (_ollama show "$_model_name" --modelfile) | sed -n 's/^FROM //p')" \
        "$_model_cache/f32.gguf" F32 >"$_model_cache/llama.log" 2>&1 && touch "$_model_cache/f32.done" && return
    echo "model.sh: llama.cpp could not convert the model; see $_model_cache/llama.log" >&2
    return 1
}

_start_llama_server() {
    # Its slots are the default ones, which share one context. This one holds a prompt and its reply, but not three.
    local port
    port=$(_free_port)
    _llama_address="127.0.0.1:$port"
    "$_model_cache/llama/bin/llama-server" --offline --host 127.0.0.1 --port "$port" --ctx-size 4096 \
        --model "$_model_cache/f32.gguf" --chat-template chatml --threads "${ARENA_MODEL_THREADS:-2}" \
        --flash-attn off --cache-type-k f32 --cache-type-v f32 >"$_model_cache/llama.log" 2>&1 &
    _await_server "$_model_cache/llama.log" "http://$_llama_address/health"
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
    local pid
    for pid in ${_model_pids[@]+"${_model_pids[@]}"}; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" 2>/dev/null || true
    done
    _model_pids=()
    unset ARENA_TEST_SERVER ARENA_TEST_LLAMA_SERVER ARENA_TEST_MODEL
}

stop_model
if mkdir -p "$_model_cache" && _install ollama ollama ollama && _install llama llama-server llama.cpp &&
    _download_weights && _start_ollama && _import_weights && _widen_weights && _start_llama_server; then
    export ARENA_TEST_SERVER="http://$_model_address" ARENA_TEST_LLAMA_SERVER="http://$_llama_address"
    export ARENA_TEST_MODEL="$_model_name"
    [ -n "$(trap -p EXIT)" ] || trap stop_model EXIT
else
    stop_model
    false
fi
