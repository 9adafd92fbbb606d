models:
  - name: factor_effects
    description: >
      One row per multivariate experiment, metric, factor and level. A two-way interaction is a factor named
      like `color x label`. The p-values test the whole factor, and repeat on each of its levels.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: factor, data_type: varchar, description: "The factor, or the two of an interaction."}
      - {name: level, data_type: varchar, description: "The level, or the pair of levels."}
      - {name: is_interaction, data_type: boolean, description: Whether the row is of an interaction.}
      - name: effect
        data_type: double
        description: >
          What the level adds to the mean of all cells. A factor's effects add up to 0.
      - name: effect_low
        data_type: double
        description: >
          The lower end of an interval that holds for all of the factor's levels together, and agrees with
          `p_value`.
      - {name: effect_high, data_type: double, description: The upper end of that interval.}
      - {name: relative_effect, data_type: double, description: The effect as a fraction of the mean of all cells.}
      - {name: standard_error, data_type: double, description: The effect's standard error.}
      - name: p_value
        data_type: double
        description: >
          Valid however often people look, and adjusted over the metric's factors and interactions.
      - {name: classic_p_value, data_type: double, description: "Wald's test: one look and no correction."}
      - name: classic_effect_low
        data_type: double
        description: >
          The lower end of the level's own interval, for one look.
      - {name: classic_effect_high, data_type: double, description: The upper end of that interval.}
      - name: reason
        data_type: varchar
        description: >
          Why a figure is missing, such as `not_estimable`, `too_early`, `one_level` or a failed health check.
