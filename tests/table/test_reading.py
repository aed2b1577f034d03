"""A table as people save it gives the clean result, or a message that names the cause."""

import pytest

from tests.table.asking import ask, opened, run, ticked

CLEAN = "name,x,y\nash,1.5,20\nbeech,2.25,10\ncedar,4,40\ndeal,0.5,35\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def loadings(text, separator=","):
    return run(opened(text, separator), "PCA", standardise=False)["tables"]


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        (GERMAN, ";"),
        (GERMAN.replace(";", "\t"), "\t"),
        (CLEAN.replace(",", ";"), ";"),
        (f"Trees\n\n{CLEAN}\n,,\n", ","),
        (f"Trees;;\n;;\n{GERMAN}", ";"),
        (CLEAN.replace("\n", ",\n"), ","),
        (CLEAN.replace(",", " , "), ","),
        (CLEAN.replace("1.5", '"1,5"').replace("2.25", '"2,25"').replace("0.5", '"0,5"'), ","),
        (CLEAN + "elm,#DIV/0!,3\nfir,N/A,\n", ","),
    ],
)
def test_another_way_of_saving_gives_the_same_result(text, separator):
    assert loadings(text, separator) == loadings(CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a row of names"),
        ("x,y\n1,2\n", "at least 3 rows"),
        (CLEAN.partition("\n")[2], "Row 1 holds '1.5', '20', which may be data"),
        (CLEAN + "elm,1,2,3\n", "Row 6 has 4 cells"),
        (CLEAN + "Source: a wood\n", "Row 6 has 1 cell, starting with 'Source: a wood'"),
        (CLEAN + "Total,8.25,105\n", "Row 6, 'Total', sums up the others"),
        ((",".join(["x"] * 201) + "\n") * 4, "200 columns"),
        ("x\n" + "1\n" * 50_001, "50,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    assert cause in opened(text)["error"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1,200", "3,400", "900"], "'1,200', in row 2, may mean 1200 or 1.200"),
        (["900", "1.200", "3.400"], "'1.200', in row 3, may mean 1200 or 1.200"),
        (["1", "2", "<5"], "'<5', in row 4"),
        (["1", "2", "1e999"], "'1e999', in row 4"),
        (["5%", "6%", "7%"], "'5%', in row 2"),
    ],
)
def test_doubtful_numbers_are_not_guessed(cells, cause):
    (column,) = opened("\n".join(["x", *cells]), "\t")["columns"]
    assert cause in column["doubt"]
    assert not column["number"]


def test_ids_and_constants_are_not_ticked():
    table = opened(
        ",patientID,post,serial,year,day,age,rooms\n"
        "0,7,01234,900417,2020,2020-01-03,31,2\n1,7,20095,900020,2020,2020-01-04,64,3\n"
        "2,52,80331,900933,2020,2020-01-05,18,2\n3,90,04109,900128,2020,2020-01-06,47,4\n"
        "4,90,50667,900555,2020,2020-01-07,25,1\n"
    )
    assert ticked(table) == ["age", "rooms"]
    assert not any(column["doubt"] for column in table["columns"])


def test_years_are_names():
    table = opened("land,2019,2020,2021\na,1,5,2\nb,3,1,9\nc,8,2,2\n")
    assert ticked(table) == ["2019", "2020", "2021"]


def test_gaps_and_empty_rows_keep_their_place_in_the_download():
    reply = run(opened("Title\nx;y\n0,5;1\n\n?;2\n0,7;1,1\n9;9\n\n", ";"), "k-means", k=1)
    assert reply["summary"].startswith("3 of the 4 rows are used. Left out for a gap: 1 row (5).")
    lines = ["x;y;cluster", "0,5;1;0", ";;", "?;2;", "0,7;1,1;0", "9;9;0"]
    assert ask("download")["csv"].splitlines() == lines
