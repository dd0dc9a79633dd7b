"""What to tell whoever wrote a secret that was redacted."""

TO_THE_VAULT = "To keep the secret itself, put it in the vault: yantrik vault store NAME"
