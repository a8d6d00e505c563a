models:
  - name: int_manifest
    description: One row per corpus and clip, from the references file or else from the predictions.
  - name: int_manifest_digests
    description: One row per corpus, with the digest that `corpora` publishes.
  - name: int_clips
    description: One row per clip that is not excluded, with its keys and its place in the bootstrap.
  - name: int_passes
    description: One row per corpus, model, condition, run and repeat. The primary pass is the one scored.
  - name: int_clip_digests
    description: One row per corpus, with a digest of its clips.
  - name: int_keyed_passes
    description: >
      One row per pass, and one for a corpus's corrections. `pass_key` changes with anything that
      could change the pass's attempts or scores.
  - name: int_attempts
    description: One row per pass and clip, and one per correction. Kept between builds.
  - name: int_used_texts
    description: One row per use of a text, with its key.
  - name: int_texts
    description: One row per distinct text and normaliser, raw and normalised. Kept between builds.
  - name: int_attempt_pairs
    description: One row per attempt, with the key of its pair of normalised texts.
  - name: int_used_pairs
    description: One row per scored attempt, with the keys of its texts alone. Kept between builds.
  - name: int_pair_scores
    description: One row per distinct pair of normalised texts, with edit counts. Kept between builds.
  - name: int_steps
    description: >
      One row per distinct pair and step of difflib's alignment. Kept between builds. An equal step's
      words are in `ref_text` alone.
  - name: int_scores
    description: One row per attempt, with counts and the keys of its texts. Kept between builds.
  - name: int_primary_scores
    description: One row per corpus, clip and model, with the counts on the original audio.
  - name: int_scored_runs
    description: One row per corpus and model, for the run that is scored on the original audio.
  - name: int_chosen_runs
    description: One row per corpus and model for which study.yml names a run.
  - name: int_raw_scores
    description: One row per distinct pair of raw texts, with its counts. Kept between builds.
  - name: int_runs
    description: One row per corpus, model, condition and run.
  - name: int_hypotheses
    description: One row per corpus, clip, model and condition that has a scored text.
