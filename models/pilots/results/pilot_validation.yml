models:
  - name: pilot_validation
    description: >
      One row per pilot and method: its errors in made-up pilots on the history before the start, as they were
      when the method was frozen. `store_day_t_test` is there for comparison and is never chosen.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: method, data_type: varchar, description: How the counterfactual was built.}
      - {name: is_frozen, data_type: boolean, description: Whether this is the method that was chosen.}
      - name: is_valid
        data_type: boolean
        description: >
          Whether it is stable, and its type I error is not clearly above alpha.
      - {name: runs, data_type: bigint, description: Made-up pilots.}
      - {name: windows, data_type: bigint, description: Past launch dates that they were spread over.}
      - {name: last_date, data_type: date, description: The last date of the history that was available.}
      - {name: alpha, data_type: double, description: The level that each was tested at.}
      - name: type_1_error
        data_type: double
        description: >
          The share of runs that found an effect where there was none.
      - {name: type_1_low, data_type: double, description: Its lower 95% limit.}
      - {name: type_1_high, data_type: double, description: Its upper 95% limit.}
      - name: injected_lift
        data_type: double
        description: >
          The lift that was added to each run to measure the type II error.
      - name: type_2_error
        data_type: double
        description: >
          The share of runs that missed that lift, or gave it the wrong sign.
      - {name: type_2_low, data_type: double, description: Its lower 95% limit.}
      - {name: type_2_high, data_type: double, description: Its upper 95% limit.}
      - name: bias
        data_type: double
        description: >
          The mean of ln(actual / counterfactual) where there was no effect.
      - {name: error_sd, data_type: double, description: Its root mean square.}
      - name: detectable_lift
        data_type: double
        description: >
          The lift that is found in four of five runs. Null when no lift is, for lack of placebos.
      - name: group_windows
        data_type: bigint
        description: >
          Past launch dates at which the pilot's own stores were tested.
      - name: group_rejections
        data_type: bigint
        description: >
          Those at which they showed an effect, though nothing had changed.
      - {name: is_stable, data_type: boolean, description: Whether that is no more often than chance allows.}
