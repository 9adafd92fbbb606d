"""Expected revenue: a trial's revenue over a long horizon, predicted from its first days."""
