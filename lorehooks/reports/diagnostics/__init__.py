"""The report as remarks on lines: annotations, SARIF and Code Quality."""
