def test_a_false_win_from_lost_visitors_is_withheld_and_traced(demo):
    result = demo.row("experiment_results", experiment="landing_redirect", variant="new_page")
    assert result["lift"] > 0.1
    assert result["classic_p_value"] < 0.01
    assert (result["verdict"], result["reason"]) == ("withheld", "sample_ratio")
    advice = demo.row("experiments", experiment="landing_redirect")
    assert advice["decision"] == "broken"
    assert "browser = safari" in advice["summary"]
