"""Store pilots: plan, match, validate, judge and extrapolate, on a panel of stores by days or weeks."""
