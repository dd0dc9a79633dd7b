# shellcheck shell=bash disable=SC2034
# The models that the venv and the package carry unless told otherwise.
DEFAULT_EMBEDDER=sentence-transformers/all-MiniLM-L6-v2
DEFAULT_RERANKER=cross-encoder/ms-marco-MiniLM-L6-v2
