"""Looking inside a model: probes, interventions, and the control for each."""
