# shellcheck shell=bash disable=SC2034
# The models that the venv and the package carry unless told otherwise.
DEFAULT_EMBEDDER=sentence-transformers/all-MiniLM-L6-v2
OTHER_MODELS="cross-encoder/ms-marco-MiniLM-L6-v2
sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
