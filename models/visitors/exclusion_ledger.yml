models:
  - name: exclusion_ledger
    data_tests:
      - liftwell.reconciles:
          name: liftwell_exclusions_reconcile
          arguments:
            published: ref('liftwell', 'exclusions')
