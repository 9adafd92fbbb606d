models:
  - name: posterior_densities
    description: >
      One row per experiment, metric, variant and point: 80 points along each posterior, for plotting. It holds
      the control and the 19 variants with the least expected loss.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: value, data_type: double, description: A possible true mean.}
      - {name: density, data_type: double, description: The posterior's density there.}
