from liftwell.terminal import print_figures, say


def test_names_stay_text_in_lines_and_tables(capsys):
    say("[red]one\x1b[2J :smile:")
    print_figures(["[b]store", "lift"], [["[red]two\x1b[2J", "1%"]])
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("[red]one [2J :smile:", "[b]store", "[red]two [2J"))
    assert "\x1b" not in printed
