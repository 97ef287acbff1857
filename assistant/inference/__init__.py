"""Vision-language models behind one protocol: llama.cpp in a worker process, Ollama, or any OpenAI-style server."""
