models:
  - name: int_manifest
    description: One row per corpus and clip, from the references file or else from the predictions.
  - name: int_clips
    description: One row per clip that is not excluded, with its keys and its place in the bootstrap.
  - name: int_passes
    description: One row per corpus, model, condition, run and repeat. The primary pass is the one scored.
  - name: int_attempts
    description: One row per pass and clip, and one per correction.
  - name: int_raw_texts
    description: One row per use of a text that must be normalised.
  - name: int_normalized_texts
    description: One row per distinct text and normaliser. Kept between builds.
  - name: int_attempt_pairs
    description: One row per attempt, with its normalised texts.
  - name: int_pair_scores
    description: One row per distinct pair of normalised texts, with edit counts. Kept between builds.
  - name: int_steps
    description: One row per distinct pair and step of difflib's alignment. Kept between builds.
  - name: int_scores
    description: One row per attempt, with counts and without text.
  - name: int_primary_scores
    description: One row per corpus, clip and model, with the counts on the original audio.
  - name: int_primary_texts
    description: One row per corpus, clip and model, with the texts on the original audio.
  - name: int_raw_scores
    description: One row per distinct pair of raw texts, with its counts. Kept between builds.
  - name: int_runs
    description: One row per corpus, model, condition and run.
