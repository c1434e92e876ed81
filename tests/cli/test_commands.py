import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fastsketch import Domain, Sketch, interpret, read_ink
from fastsketch.cli import main
from fastsketch.domains.domain import resolve
from tests.needs import need_program

VALUES = "--set V1=9 --set R1=1k --set R2=2k"


def test_the_default_is_a_summary_that_names_the_domain(run):
    assert run("interpret divider.json").out.startswith("divider.json: circuits, 4 symbols, 3 nets\n")
    assert run("interpret flowchart.json").out.startswith("flowchart.json: flowcharts, ")


def test_json_is_what_the_library_gives(run):
    status, out, err = run("interpret divider.json --to json")
    assert json.loads(out) == interpret(read_ink("divider.json")[0], "circuits").to_dict()
    assert (status, err) == (0, "fastsketch: divider.json: read as circuits\n")


def test_values_are_set_by_name(run):
    status, out, err = run("interpret divider.json --domain circuits --to spice --set R1=4k7")
    assert (status, err) == (0, "")
    assert re.search(r"(?m)^R1 \S+ \S+ 4700$", out)


def test_the_output_suffix_picks_the_format(run):
    assert run("interpret divider.json -o new/figure.tex --style iec").status == 0
    assert "european" in Path("new/figure.tex").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("interpret missing.json", "missing.json: no such file"),
        ("interpret cut.json", "cut.json: "),
        ("interpret divider.json --domain plumbing", "no domain or file 'plumbing'"),
        ("interpret divider.json --domain cut.json", "cut.json"),
        ("interpret divider.json --to doc", "invalid choice"),
        ("interpret divider.json -o out.doc", "names no format"),
        ("interpret divider.json --method guess", "no method 'guess'"),
        ("interpret divider.json --set R1", "R1=4k7"),
        ("interpret divider.json --set R9=1", "nothing is named 'R9'"),
        ("interpret divider.json --set R1=1,000", "1000 or 1.000"),
        ("interpret divider.json -o divider.json", "is an input"),
        ("interpret divider.json -o cut.json/a.svg", "cannot write"),
        ("interpret divider.json rc.xopp --to spice", "name a folder with -o"),
        ("interpret divider.json rc.xopp -o both.svg", "need a folder"),
        ("interpret flowchart.json --to spice", "read as flowcharts"),
        ("interpret book.xopp --to spice", "--pages"),
        ("interpret book.xopp --pages 2", "no pen ink"),
        ("interpret book.xopp --pages 7", "no page 7"),
        ("interpret book.xopp --pages 1-999999999", "at most"),
        ("simulate book.xopp", "choose one with --page"),
        ("simulate divider.json --csv divider.json", "is an input"),
        ("simulate divider.json --time-limit nan", "time limit"),
        ("interpret", "required"),
        ("sketch", "invalid choice"),
    ],
)
def test_bad_input_exits_2_with_one_line_and_changes_nothing(run, folder, line, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_empty_drawing_is_ordinary_input(run):
    Path("empty.json").write_text('{"strokes": []}')
    status, out, err = run("interpret empty.json --to json")
    assert (status, json.loads(out)["symbols"]) == (0, [])
    assert "no pen ink" in err


def test_pages_with_ink_each_get_a_result(run, folder):
    assert run("interpret book.xopp -o book.cir").status == 0
    assert sorted(path.name for path in folder.glob("*.cir")) == ["book.page1.cir", "book.page3.cir"]
    assert [json.loads(line)["page"] for line in run("interpret book.xopp --to json").out.splitlines()] == [
        1,
        3,
    ]
    assert run("interpret book.xopp --pages 3 --to spice").out.endswith(".end\n")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_goes_on_past_a_bad_file_and_keeps_results_apart(run, jobs):
    Path("more").mkdir()
    shutil.copy("divider.json", "more/rc.json")
    shutil.copy("rc.xopp", "more/rc.xopp")
    for _ in range(2):  # The second run must not take the first one's results for ink.
        status, _, err = run(f"interpret . --to svg -o out --jobs {jobs}")
        failure, total = err.splitlines()
        assert (status, failure.split(": ")[1]) == (2, "cut.json")
        assert total == "fastsketch: 6 read as circuits, 1 read as flowcharts; 1 failed"
    written = sorted(path.relative_to("out").as_posix() for path in Path("out").rglob("*.*"))
    stems = ["book.page1", "book.page3", "divider", "flowchart", "more/rc.json", "more/rc.xopp", "rc"]
    assert written == [f"{stem}.svg" for stem in stems]


def test_files_of_one_name_from_two_folders_both_get_results(run):
    Path("other").mkdir()
    shutil.copy("flowchart.json", "other/divider.json")
    assert run("interpret divider.json other/divider.json -o out").status == 0
    assert sorted(json.loads(p.read_text())["domain"] for p in Path("out").iterdir()) == [
        "circuits",
        "flowcharts",
    ]


def test_a_batch_never_overwrites_an_input_even_through_a_link(run):
    ink = Path("divider.json").read_bytes()
    Path("out").mkdir()
    Path("out/rc.json").symlink_to("../divider.json")
    status, _, err = run("interpret divider.json rc.xopp -o out")
    assert (status, Path("divider.json").read_bytes()) == (2, ink)
    assert "out/rc.json is an input" in err


def test_a_saved_sketch_keeps_what_was_typed(run):
    sketch = Sketch.from_ink(read_ink("divider.json")[0], "circuits")
    resistor = next(symbol for symbol in sketch.diagram.symbols if symbol.label == "resistor")
    sketch.set_text(resistor.id, "Rx=330")
    sketch.save("work.fastsketch")
    out = run("interpret work.fastsketch --to spice --set V1=7").out
    assert re.search(r"(?m)^Rx \S+ \S+ 330$", out) and "DC 7" in out


def test_a_taught_domain_is_named_by_its_file(run):
    box, wedge = [[(0, 0), (9, 0), (9, 9), (0, 9), (0, 0)]], [[(0, 0), (9, 0), (4, 9), (0, 0)]]
    Domain.learn("marks", {"box": [box], "wedge": [wedge]}).save("marks.domain")
    Path("wedge.json").write_text('{"strokes": [{"x": [0, 9, 4, 0], "y": [0, 0, 9, 0]}]}')
    found = json.loads(run("interpret wedge.json --domain marks.domain --to json").out)
    assert (found["domain"], found["symbols"][0]["label"]) == ("marks", "wedge")


def test_a_paper_s_method_can_be_chosen(run):
    found = json.loads(run("interpret divider.json --domain circuits --method gennari --to json").out)
    expected = interpret(read_ink("divider.json")[0], resolve("circuits").using("gennari"))
    assert found == expected.to_dict()


def test_profile_times_each_stage(run):
    status, out, err = run("interpret divider.json --profile --to spice")
    assert (status, out.count(".end")) == (0, 1)
    assert all(stage in err for stage in ("read the file", "find symbols", "connect them", "export", "total"))


def test_simulate_prints_voltages_and_saves_a_plot_and_numbers(run):
    need_program("ngspice")
    status, out, _ = run(f"simulate divider.json {VALUES} -o plot.png --csv numbers.csv")
    assert status == 0
    assert re.search(r"(?m)^v\(\S+\) +[36] V$", out)
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    assert len(Path("numbers.csv").read_text().splitlines()) == 2


def test_the_module_runs_and_help_imports_no_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "fastsketch", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "simulate" in done.stdout
    assert "numpy" not in done.stderr


def test_the_student_example(folder):
    need_program("ngspice")
    example = Path(__file__).parents[2] / "examples" / "student.py"
    done = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True)
    assert "Transient to" in done.stdout
    assert Path("rc.png").read_bytes().startswith(b"\x89PNG")
    subprocess.run([need_program("pdflatex"), "-halt-on-error", "rc.tex"], capture_output=True, check=True)
    assert "to[C]" in Path("rc.tex").read_text()


def test_ink_that_is_no_input_is_not_overwritten_either(run):
    Sketch("circuits").save("kept.fastsketch")
    for name in ("flowchart.json", "rc.xopp", "kept.fastsketch"):
        before = Path(name).read_bytes()
        status, _, err = run(f"interpret divider.json --to json -o {name}")
        assert (status, "holds pen ink" in err, Path(name).read_bytes()) == (2, True, before)


@pytest.mark.parametrize("name", ["out.svg", "out.inkml", "out.excalidraw", "out.json"])
def test_an_earlier_result_is_replaced_although_it_reads_as_ink(run, name):
    assert [run(f"interpret flowchart.json -o {name}").status for _ in range(2)] == [0, 0]


def test_an_earlier_plot_is_replaced(run):
    need_program("ngspice")
    pytest.importorskip("matplotlib")
    assert [run("simulate rc.xopp -o plot.svg").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("format", ["svg", "json"])
def test_a_second_run_into_the_same_folder_does_not_read_the_results_of_the_first(run, format):
    Path("week").mkdir()
    shutil.copy("rc.xopp", "week")
    assert [run(f"interpret week -o week --to {format}").status for _ in range(2)] == [0, 0]
    assert {path.name for path in Path("week").iterdir()} == {"rc.xopp", f"rc.{format}"}


def test_a_folder_with_no_ink_does_not_stop_the_run(run):
    Path("empty").mkdir()
    status, out, err = run("interpret empty divider.json")
    assert (status, out.startswith("divider.json: circuits"), "empty: " in err) == (2, True, True)


def test_a_format_can_be_named_by_its_suffix(run):
    assert run("interpret flowchart.json --to dot") == run("interpret flowchart.json --to graphviz")


def test_no_option_of_a_format_is_ignored(run):
    assert run("interpret divider.json --view tidy").status == 2
    styled = "interpret divider.json --to svg --style iec"
    assert run(styled) == run(f"{styled} --view tidy")


def test_the_files_of_several_pages_are_named(run):
    assert "page 3: read as circuits; wrote book.page3.svg" in run("interpret book.xopp -o book.svg").err


def test_an_empty_path_is_not_the_current_folder(folder):
    assert [main(["interpret", *rest]) for rest in ([""], ["rc.xopp", "-o", ""])] == [2, 2]
    assert not Path("rc.json").exists()


def test_csv_can_go_to_standard_output(run):
    need_program("ngspice")
    assert run("simulate rc.xopp --csv -").out.startswith("time")
    assert not Path("-").exists()
