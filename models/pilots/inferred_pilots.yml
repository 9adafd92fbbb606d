models:
  - name: inferred_pilots
    data_tests:
      - liftwell.unique_rows:
          name: liftwell_pilot_results_are_unique
          arguments:
            published: ref('liftwell', 'pilot_results')
            columns: [pilot, metric, method]
