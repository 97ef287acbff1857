"""Finding targets, and the one executor: policy, confirmation, preview, waiting and verification."""
