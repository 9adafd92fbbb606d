models:
  - name: experiment_health
    description: One row per experiment and check. A statistical check fails below a p-value of 0.001.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: check_name, data_type: varchar, description: "The check, such as `sample_ratio` or `contamination`."}
      - {name: position, data_type: bigint, description: "The order in which to read the checks, gravest first."}
      - {name: passed, data_type: boolean, description: Null when the check could not be made.}
      - {name: p_value, data_type: double, description: "For a statistical check, the p-value that decides it."}
      - {name: classic_p_value, data_type: double, description: "For `sample_ratio`, the one-look chi-squared p-value."}
      - {name: detail, data_type: varchar, description: "What was found, in words."}
      - {name: reason, data_type: varchar, description: "Why the check failed or could not be made."}
      - {name: withholds, data_type: varchar, description: "The verdicts that this failure withholds: `all`, `segments`, `cells` (the factor model) or null."}
