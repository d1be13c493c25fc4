"""The gate in GitHub Actions and GitLab CI: which commits to compare, and where the report goes."""
