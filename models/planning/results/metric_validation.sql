{{ liftwell.result_table(liftwell.saved_planning_rows()) }}
