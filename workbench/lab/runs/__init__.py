"""Playing the games of an experiment: in this process, in several, or on a cluster."""
