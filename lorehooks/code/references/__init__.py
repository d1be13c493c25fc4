"""Which declaration a name in the code refers to: scopes, imports and a little type inference."""
