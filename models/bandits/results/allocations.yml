models:
  - name: allocations
    description: >
      One row per bandit, segment and variant: the split to serve next. results/allocations.json holds it for a
      feature-flag service, with the time it starts.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - name: segment
        data_type: varchar
        description: >
          The segment's value; null for the weights of everyone not listed.
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: weight, data_type: double, description: Its share of new visitors. A segment's weights add up to 1.}
      - name: prob_best
        data_type: double
        description: >
          The probability that it is the best of the variants still in play.
      - name: is_retired
        data_type: boolean
        description: >
          Whether it has lost its traffic for good, on the verdict `worse`.
      - {name: visitors, data_type: bigint, description: Visitors whose outcome is counted so far.}
      - name: regret_avoided
        data_type: double
        description: >
          What an even split would have lost on this variant beyond what the bandit did, in the metric's unit.
          Add it up over the experiment's rows. A bandit by segment gives it on the segments'
          rows alone.
      - name: reason
        data_type: varchar
        description: >
          `too_early` while the planned weights stay; `withheld` while a failed health check freezes the current
          ones.
