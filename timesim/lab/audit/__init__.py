"""What the audit's checks share: the games so far, the experiments, and what a finding is."""
