sources:
  - name: landing
    description: >
      The workspace's Parquet files and its study.yml. The plugin probes_py.warehouse.plugin
      attaches them for the length of a build.
    database: asr_audit_landing
    schema: main
    tables:
      - name: settings
        description: One row per corpus, with the settings of study.yml that apply to it.
      - name: manifest
        description: One row per clip of a references file.
      - name: predictions
        description: One row per corpus, clip, model, condition, run and repeat.
      - name: corrections
        description: One row per clip that has a corrected reference.
      - name: reviews
        description: One row per edit that a person confirmed or rejected.
      - name: timings
        description: One row per timed attempt that came without a transcript.
      - name: events
        description: One row per event of a streaming attempt.
      - name: word_times
        description: One row per reference word, or one for a clip that could not be aligned.
      - name: recipes
        description: One row per clip and condition.
      - name: interventions
        description: One row per model and condition that `intervene` ran, naming its control.
      - name: likelihoods
        description: One row per token of each reading under each audio, or one for a clip that failed.
      - name: seal_scores
        description: One row per token of each text of a sealed clip, or one for a clip that failed.
      - name: inputs
        description: One row, with digests of the landed files and the settings, and of the code.
