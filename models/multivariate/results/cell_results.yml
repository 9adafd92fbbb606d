models:
  - name: cell_results
    description: >
      One row per multivariate experiment, metric and cell, tested or not. Past 2,000 combinations, only the
      tested cells and the 100 most promising are listed. With a holdout, two more rows compare all cells
      together with it.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - name: kind
        data_type: varchar
        description: >
          `cell`, `holdout`, `all_cells`, or `unplaced` for visitors who lack a level.
      - name: cell
        data_type: varchar
        description: >
          The combination, such as `color=red, label=buy`; otherwise the kind.
      - {name: levels, data_type: varchar, description: The combination as a JSON object.}
      - {name: is_tested, data_type: boolean, description: Whether any visitor saw the cell.}
      - {name: visitors, data_type: bigint, description: Visitors analysed.}
      - {name: mean, data_type: double, description: Their observed mean.}
      - name: predicted_mean
        data_type: double
        description: >
          The factor model's mean for the cell, averaged over the rounds.
      - name: predicted_low
        data_type: double
        description: >
          The lower end of its interval, for one look. It does not allow for picking the best cell.
      - {name: predicted_high, data_type: double, description: The upper end of that interval.}
      - name: is_best
        data_type: boolean
        description: >
          Whether this is the best combination by the model; where the model cannot say, the tested cell most
          likely to be best.
      - name: prob_best
        data_type: double
        description: >
          The probability that it is the best of all combinations; where the model cannot say, of the tested
          ones.
      - name: lack_of_fit_p_value
        data_type: double
        description: >
          Tests the model against the observed cells. Below 0.01, untested cells get no prediction.
      - name: lack_of_fit_reason
        data_type: varchar
        description: >
          `saturated` where no cell is left over to test the model with.
      - {name: difference, data_type: double, description: "On `all_cells`: their mean minus the holdout's."}
      - {name: difference_low, data_type: double, description: The lower end of its interval.}
      - {name: difference_high, data_type: double, description: The upper end of its interval.}
      - name: lift
        data_type: double
        description: >
          On `all_cells`: the difference as a fraction of the holdout's mean.
      - {name: lift_low, data_type: double, description: The lower end of its interval.}
      - {name: lift_high, data_type: double, description: The upper end of its interval.}
      - {name: p_value, data_type: double, description: "On `all_cells`: the p-value that agrees with `verdict`."}
      - name: verdict
        data_type: varchar
        description: >
          On `all_cells`: the verdict against the holdout, as in experiment_results.
      - name: classic_p_value
        data_type: double
        description: >
          On `all_cells`: the textbook p-value, for one look.
      - {name: classic_lift_low, data_type: double, description: The lower end of the lift's textbook interval.}
      - {name: classic_lift_high, data_type: double, description: The upper end of the lift's textbook interval.}
      - name: reason
        data_type: varchar
        description: >
          Why a figure is missing or not to be acted on, such as `not_estimable`, `model_misfit`, `too_early` or
          a failed health check.
