models:
  - name: inferred_factor_effects
    data_tests:
      - liftwell.unique_rows:
          name: liftwell_factor_effects_are_unique
          arguments:
            published: ref('liftwell', 'factor_effects')
            columns: [experiment, metric, factor, is_interaction, level]
