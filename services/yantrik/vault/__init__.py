"""The vault: secrets encrypted under a passphrase, for the person alone."""
