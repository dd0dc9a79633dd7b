"""The local model: its GGUF file, and llama.cpp's server in a sandbox."""
