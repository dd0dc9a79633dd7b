"""The vault's actions. All but `conceal` are the person's alone: no grant opens them."""
