"""From a finding to a change of rules that mends it."""
