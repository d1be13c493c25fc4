# These run this checkout's own lorehooks and ruff, so activate the environment that `make lint` makes.
default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]
default_stages: [pre-commit, manual]
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types: [python]
      - id: lorehooks-check
        name: lorehooks
        entry: lorehooks check
        language: system
        stages: [pre-commit, pre-merge-commit, manual]
        always_run: true
        pass_filenames: false
        verbose: true
      - id: lorehooks-push
        name: lorehooks
        entry: lorehooks check --push
        language: system
        stages: [pre-push]
        always_run: true
        pass_filenames: false
        verbose: true
