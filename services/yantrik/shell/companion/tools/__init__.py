"""What the model can call. Each tool is declared like an action, and acts through one."""
