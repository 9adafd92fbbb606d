models:
  - name: inferred_allocations
    data_tests:
      - liftwell.unique_rows:
          name: liftwell_allocations_are_unique
          arguments:
            published: ref('liftwell', 'allocations')
            columns: [experiment, segment, variant]
