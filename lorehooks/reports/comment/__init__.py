"""The report as Markdown: the pull request's comment, and the job's summary."""
