"""All that reads source files: comments, citations, imports and manifests, and the `ref/` and `enforce/` rules."""
