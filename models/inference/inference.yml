models:
  - name: inferred_experiment_results
    data_tests:
      - liftwell.unique_rows:
          name: liftwell_experiment_results_are_unique
          arguments:
            published: ref('liftwell', 'experiment_results')
            columns: [experiment, metric, variant]

  - name: inferred_posteriors
    data_tests:
      - liftwell.unique_rows:
          name: liftwell_posteriors_are_unique
          arguments:
            published: ref('liftwell', 'posteriors')
            columns: [experiment, metric, variant]
