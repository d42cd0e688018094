"""Many runs, compared: the plan, one trial, and the summary."""
